"""A recipe's settings for making many samples of few photos. It imports nothing heavy."""

from typing import Annotated

from msgspec import Meta, Struct

Share = Annotated[float, Meta(ge=0, le=1)]
Small = Annotated[float, Meta(ge=0, le=0.5)]


class Augment(Struct, frozen=True):
    """The most by which a positive is varied, at random. Lengths are shares of the window."""

    mirror: bool = False
    roll: Annotated[float, Meta(ge=0, le=180)] = 0
    """Degrees either way."""
    scale: Small = 0
    stretch: Small = 0
    """Of the height against the width."""
    shift: Small = 0
    turn: Small = 0
    """How far the middle of the window moves against its sides, as when the head turns or nods."""
    cut: Share = 0
    """The share of positives that run off the picture's border."""
    blur: Annotated[float, Meta(ge=0, le=4)] = 0
    """The radius in window pixels. This and the next two vary the negatives too."""
    noise: Annotated[float, Meta(ge=0, le=50)] = 0
    """The standard deviation in grey levels."""
    dim: Annotated[float, Meta(ge=0, lt=1)] = 0
    """The share of the light that is taken away."""
    side_light: Annotated[float, Meta(ge=0, le=3)] = 0
    """The natural logarithm of how much brighter one side is than the other."""


class Nearby(Struct, frozen=True):
    """Negatives from the labelled photos: windows around an object that do not frame it."""

    share: Share = 0
    """Of the pictures that are searched for negatives; the rest are backgrounds."""
    smallest: Annotated[float, Meta(ge=0.1, le=1)] = 1
    largest: Annotated[float, Meta(ge=1, le=4)] = 1
    """Window sizes, as ratios to the object's."""
    reach: Annotated[float, Meta(ge=0.5, le=4)] = 1
    """How far from the object's centre a window may extend, in object sizes."""
    offset: Annotated[float, Meta(ge=0.05, le=2)] = 0.5
    """A window of about the right size is a negative when its centre is this many object sizes off."""
    upside_down: Share = 0
    """The share of these photos that are turned over, which makes every window a negative."""
