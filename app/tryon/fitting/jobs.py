"""The work done in the workshop's process. Each job imports what it needs, to keep the first one quick."""

from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from tryon.glasses.loading import load_glasses
from tryon.glasses.look import Look
from tryon.glasses.model import Glasses

if TYPE_CHECKING:
    from tryon.fitting.previews import Preview
    from tryon.fitting.recording import Recording
    from tryon.render.renderer import Renderer
    from tryon.tracking.options import KnownPd

_kept_open = ExitStack()


def load(model: Path) -> Glasses:
    return load_glasses(model)


def make_preview(model: Path, stamp: str) -> "Preview":
    from tryon.fitting.previews import THUMBNAIL_SIZE, Preview, store_preview
    from tryon.fitting.verdict import PairSize
    from tryon.media.photo import encode_photo
    from tryon.render.studio import on_backdrop

    glasses = load_glasses(model)
    picture = on_backdrop(_renderer().thumbnail(Look(glasses), *THUMBNAIL_SIZE), (255, 255, 255))
    preview = Preview(stamp, PairSize.of(glasses), encode_photo(picture, ".jpg"))
    store_preview(model, preview)
    return preview


def save_video(recording: "Recording", looks: list[Look], pd: "KnownPd | None") -> Path:
    from tryon.fitting import exports

    return exports.save_video(_renderer(), recording, looks, pd)


@cache
def _renderer() -> "Renderer":
    from tryon.render.context import offscreen_context
    from tryon.render.renderer import Renderer

    _kept_open.enter_context(offscreen_context())
    return _kept_open.enter_context(Renderer())
