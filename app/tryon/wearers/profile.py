"""Who is remembered, and what they get back."""

import unicodedata
from dataclasses import dataclass

from tryon.errors import TryonError
from tryon.tracking.options import KnownPd

MAX_NAME_LENGTH = 60


@dataclass(frozen=True)
class Profile:
    pd: KnownPd | None = None
    """None where the PD was neither typed nor measured with a card."""
    height_mm: float = 0.0
    tilt_degrees: float = 0.0
    sphere_dioptres: tuple[float, float] = (0.0, 0.0)
    """Right, then left."""
    favourites: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Wearer:
    id: int
    """Never given to anyone else, even after this wearer is forgotten."""
    name: str
    profile: Profile
    since: str
    """The day of opting in, as 2027-01-31."""


def tidy_name(text: str) -> str:
    """A name as it is stored and shown. Raises TryonError for one that cannot be."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise TryonError(f"Give a name of 1 to {MAX_NAME_LENGTH} ordinary characters.")
    return name


def same_name(first: str, second: str) -> bool:
    """Letter case, spacing and the way an accent is encoded make no difference."""
    words = [unicodedata.normalize("NFKD", name.casefold()).split() for name in (first, second)]
    return words[0] == words[1]
