"""The way of a frame, for every interface: track, parse, erase, then draw any number of pairs."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from tryon.glasses.look import Look
from tryon.language import N_
from tryon.media.frame import Frame
from tryon.parsing.erasing import erase
from tryon.parsing.parser import FaceParser
from tryon.parsing.result import FaceParse, ParsedFrame
from tryon.tracking.face import TrackedFrame
from tryon.tracking.options import TrackingOptions
from tryon.tracking.tracker import Tracker, open_tracker

if TYPE_CHECKING:
    from tryon.render.renderer import Renderer

PARSING_STAGE = N_("Parsing and erasing")
"""Its name in `stage_ms`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class AnalysedFrame(ParsedFrame):
    """All that depends on the picture alone, ready for any pair to be drawn on it."""

    clip: object = field(default_factory=object)
    """The same object for the frames of one unbroken stretch of video, over which light is smoothed."""


class Pipeline:
    """Takes the frames of one source at a time, in order, through every stage.

    `analyse` may run on one thread while `draw` runs on another. Each half loads what it needs on first
    use. `draw`, `renderer` and `close` need the same OpenGL context to be current. Unless it `parses`, it
    only tracks.
    """

    def __init__(
        self, tracking: TrackingOptions | None = None, keep_own_glasses: bool = False, parses: bool = True
    ) -> None:
        self.keep_own_glasses, self._parses = keep_own_glasses, parses
        self._tracking = tracking or TrackingOptions()
        self._clip: object = None
        self._drawn_clip: object = None

    @cached_property
    def tracker(self) -> Tracker:
        return open_tracker(self._tracking)

    @cached_property
    def parser(self) -> FaceParser:
        return FaceParser()

    @cached_property
    def renderer(self) -> "Renderer":
        from tryon.render.renderer import Renderer

        return Renderer()

    def load(self) -> None:
        """Loads what `analyse` needs now, so that a bad model is reported before any frame."""
        self.tracker, self._parses and self.parser  # noqa: B018

    def fresh_copy(self) -> "Pipeline":
        """A pipeline with the same options and none of this one's state, for another thread."""
        return Pipeline(self._tracking, self.keep_own_glasses, self._parses)

    def reset(self) -> None:
        """Forgets every face. A photo, another size of frame, or going back does so by itself."""
        self._clip = None

    def analyse(self, frame: Frame) -> AnalysedFrame:
        """Tracks, parses and erases."""
        if self._clip is None:
            self.tracker.reset()
        tracked = self.tracker.track(frame)
        clip, last_clip = self.tracker.clip, self._clip
        self._clip = clip
        if not self._parses:
            return self.clean(tracked, {}, clip)
        started = time.perf_counter()
        if clip is not last_clip:
            self.parser.reset()
        parses = self.parser.parse(tracked)
        if tracked.wearer:
            tracked = self.tracker.note_own_glasses(tracked, parses[tracked.wearer.id].own_glasses != "none")
        analysed = self.clean(tracked, parses, clip)
        elapsed_ms = (time.perf_counter() - started) * 1000
        return replace(analysed, stage_ms={**tracked.stage_ms, PARSING_STAGE: elapsed_ms})

    def clean(self, tracked: TrackedFrame, parses: Mapping[int, FaceParse], clip: object) -> AnalysedFrame:
        """Erases the faces' own glasses from a raw frame. It keeps no state, so replays may seek."""
        raw = tracked.frame
        pixels = raw.pixels if self.keep_own_glasses else erase(tracked, parses)
        frame = raw if pixels is raw.pixels else replace(raw, pixels=pixels)
        return AnalysedFrame(
            frame, tracked.camera, tracked.faces, tracked.stage_ms, raw=raw, parses=parses, clip=clip
        )

    def draw(self, analysed: AnalysedFrame, look: Look | None) -> np.ndarray:
        """The finished BGR picture. With no look or no face, it is the frame's own array, not a copy."""
        if look is None or not analysed.faces:
            return analysed.frame.pixels
        if analysed.clip is not self._drawn_clip:
            self._drawn_clip = analysed.clip
            self.renderer.reset()
        return self.renderer.draw(analysed, look)

    def close(self) -> None:
        if renderer := vars(self).pop("renderer", None):
            renderer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
