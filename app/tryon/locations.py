"""Where the shipped data and the user's own files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1]

ASSETS = _DATA / "assets"
CASCADES = _DATA / "cascades"
MODELS = _DATA / "models"

FACE_CASCADE = CASCADES / "face.xml"
EYE_CASCADE = CASCADES / "eye.xml"
DEMO_PORTRAIT = ASSETS / "demo_portrait.jpg"


def user_data_folder() -> Path:
    """Settings, added glasses and remembered wearers. `TRYON_HOME` moves it."""
    home = os.environ.get("TRYON_HOME")
    return Path(home) if home else platformdirs.user_data_path("tryon", appauthor=False)


def user_cache_folder() -> Path:
    """Whatever can be made again; safe to delete."""
    home = os.environ.get("TRYON_HOME")
    return Path(home) / "cache" if home else platformdirs.user_cache_path("tryon", appauthor=False)
