"""Takes a photo or a video file through the pipeline, and writes the result."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import starmap
from pathlib import Path

import numpy as np

from tryon.cli.batches import PipelinePool
from tryon.errors import InputError
from tryon.files.atomic import write_atomically
from tryon.glasses.look import Look
from tryon.media.kinds import is_video, output_suffix
from tryon.media.photo import encode_photo, read_photo, write_photo
from tryon.pipeline import AnalysedFrame, Pipeline
from tryon.prefetch import mapped_ahead, prefetched
from tryon.progress import with_progress
from tryon.tracking.options import TrackingOptions

Write = Callable[[Path], None]
Drawing = np.ndarray | InputError | None
"""A photo's finished picture, or why there is none; None for a video."""


class FileRenderer:
    """Puts one look, or none, on any number of photos and videos."""

    def __init__(self, pipeline: Pipeline, look: Look | None, retrained: list[Path]) -> None:
        self._pipeline, self._look, self._retrained = pipeline, look, retrained
        self._pool = PipelinePool(pipeline)

    def render(self, source: Path, output: Path) -> None:
        """Raises InputError, and writes nothing, for a bad source or one with no face."""
        if analysed := self._analysed_photo(source):
            write_photo(output, self._drawn(source, analysed))
        else:
            self._render_video(source, output)

    @contextmanager
    def batch(self, sources: Iterable[Path]) -> Iterator[Iterator[tuple[Path, Write]]]:
        """Each source with a function that renders it to a path, as `render` does, in order.

        Photos are decoded, analysed and encoded ahead on every core; only drawing is left to this thread.
        """

        def draw(source: Path, analysis: Future[AnalysedFrame | None]) -> tuple[Path, Drawing]:
            try:
                analysed = analysis.result()
                return source, self._drawn(source, analysed) if analysed else None
            except InputError as error:
                return source, error

        def encode(drawn: tuple[Path, Drawing]) -> bytes | None:
            source, picture = drawn
            if isinstance(picture, InputError):
                raise picture
            return None if picture is None else encode_photo(picture, output_suffix(source))

        def write(source: Path, encoding: Future[bytes | None], output: Path) -> None:
            if content := encoding.result():
                write_atomically(output, content)
            else:
                self._render_video(source, output)

        with (
            mapped_ahead(self._analysed_photo, sources) as analyses,
            mapped_ahead(encode, starmap(draw, analyses)) as encodings,
        ):
            yield ((source, partial(write, source, encoding)) for (source, _), encoding in encodings)

    def _analysed_photo(self, source: Path) -> AnalysedFrame | None:
        """None for a video."""
        if is_video(source):
            return None
        frame = read_photo(source)
        with self._pool.borrowed() as pipeline:
            return pipeline.analyse(frame)

    def _drawn(self, source: Path, analysed: AnalysedFrame) -> np.ndarray:
        if not analysed.faces:
            raise self._no_face(source)
        return self._pipeline.draw(analysed, self._look)

    def _render_video(self, source: Path, output: Path) -> None:
        from tryon.media.video import VideoReader
        from tryon.media.video_writing import write_video

        with (
            self._pool.borrowed() as pipeline,
            VideoReader(source) as reader,
            write_video(output, reader.rate, reader) as writer,
            prefetched(map(pipeline.analyse, reader)) as frames,
        ):
            seen = False
            for analysed in with_progress(frames, source.name, reader.frame_count):
                seen = seen or bool(analysed.faces)
                writer.write(replace(analysed.frame, pixels=self._pipeline.draw(analysed, self._look)))
            if not seen:
                raise self._no_face(source)

    def _no_face(self, source: Path) -> InputError:
        if self._retrained:
            cause = f"no face was found in {source} with this model"
            remedy = "Try without it; if the face is then found, train it for longer or on more photos."
            return InputError(", ".join(map(str, self._retrained)), cause, remedy)
        return InputError(source, "no face was found", "Use one that shows a face clearly.")


@contextmanager
def open_file_renderer(
    tracking: TrackingOptions, look: Look | None, keep_own_glasses: bool = False
) -> Iterator[FileRenderer]:
    """With an OpenGL context of its own, unless there is no pair to draw."""
    with ExitStack() as stack:
        if look:
            from tryon.render.context import offscreen_context

            stack.enter_context(offscreen_context())
        pipeline = stack.enter_context(Pipeline(tracking, keep_own_glasses))
        pipeline.load()
        models = tracking.face_cascade, tracking.eye_cascade, tracking.profile_cascade, tracking.networks
        yield FileRenderer(pipeline, look, [model for model in models if model])
