import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def data():
    """The folder of outside photos, clips and meshes. Without it a test is skipped, or in CI fails."""
    folder = Path(os.environ.get("TRYON_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no data at {folder}; set TRYON_DATA")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _home_for_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRYON_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty user folder, so that no test touches the real one or sees another test's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TRYON_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def command():
    """Runs an installed command as a user would: `command("tryon", "track", photo)`."""

    def run(name, *arguments, **options):
        program = Path(sys.executable).with_name(name)
        return subprocess.run(
            [program, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=300, **options
        )

    return run
