"""The part of the training photos that is set aside for choosing and measuring."""

import zlib
from pathlib import Path

# Pointing'04 shows each person many times, so whole people are set aside.
_POINTING_PREFIX = "person"
_POINTING_HELD_OUT = ("person14", "person15")


def is_held_out(photo: Path) -> bool:
    """True for about one photo in ten, chosen by name so that every trainer agrees."""
    if photo.stem.startswith(_POINTING_PREFIX) and photo.stem[6:11].isdigit():
        return photo.stem.startswith(_POINTING_HELD_OUT)
    return zlib.crc32(photo.stem.encode(errors="replace")) % 10 == 0
