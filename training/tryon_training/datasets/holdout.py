"""The part of the training photos that is set aside for choosing and measuring."""

import re
import zlib
from pathlib import Path

_POINTING = re.compile(r"person(\d\d)\d{3}")
_POINTING_HELD_OUT = ("14", "15")
_LONDON = re.compile(r"(\d{3})_(neutral|smiling)_")
_LONDON_ONE_IN = 4
"""More than of the other sets, so that figures can be split by sex and skin tone."""
_SPECS_ON_FACES = re.compile(r"(p\d{3})_(everyday|harsh)_")
_LFW = re.compile(r"([A-Z].*)_\d{4}$")


def is_held_out(photo: Path) -> bool:
    """True for about one photo in ten, chosen by name so that every trainer agrees.

    Where a public set's names tell who is shown, whole people are set aside.
    """
    if person := _POINTING.match(photo.stem):
        return person[1] in _POINTING_HELD_OUT
    if person := _LONDON.match(photo.stem):
        return _hash(person[1]) % _LONDON_ONE_IN == 0
    return _hash(person_in(photo)) % 10 == 0


def person_in(photo: Path) -> str:
    """Who is shown, where a public set's names tell; otherwise the photo's own name."""
    matches = (pattern.match(photo.stem) for pattern in (_POINTING, _LONDON, _SPECS_ON_FACES, _LFW))
    return next((match[1] for match in matches if match), photo.stem)


def _hash(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))
