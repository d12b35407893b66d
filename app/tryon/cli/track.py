"""`tryon track`: a JSON line for each frame."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tryon.cli import options
from tryon.cli.running import for_each
from tryon.media.kinds import is_video
from tryon.tracking.options import TrackerKind

if TYPE_CHECKING:
    from concurrent.futures import Future

    from tryon.media.frame import Frame


def track(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Photos and videos.")],
    pd: options.PdOption = None,
    age: options.AgeOption = None,
    tracker_kind: options.TrackerOption = TrackerKind.LANDMARKS,
    fov: options.FieldOfViewOption = None,
    face_cascade: options.FaceCascadeOption = None,
    eye_cascade: options.EyeCascadeOption = None,
    profile_cascade: options.ProfileCascadeOption = None,
    networks: options.NetworksOption = None,
) -> None:
    """Print the pose of every face, one JSON line a frame."""
    from tryon.cli.batches import PipelinePool
    from tryon.cli.records import frame_record
    from tryon.pipeline import PARSING_STAGE, Pipeline
    from tryon.prefetch import mapped_ahead

    tracking = options.tracking_options(
        tracker_kind, pd, fov, face_cascade, eye_cascade, networks, age, profile_cascade
    )
    # Parsing tells whether the irises lie behind lenses, which matters only to a PD that is read from them.
    reads_irises = pd is None and tracker_kind is TrackerKind.LANDMARKS
    first = Pipeline(tracking, keep_own_glasses=True, parses=reads_irises)
    first.load()
    pool = PipelinePool(first)

    def lines_of(source: str) -> Iterator[str]:
        with pool.borrowed() as pipeline:
            for frame in frames_of(Path(source), with_bar=not sys.stdout.isatty()):
                start = time.perf_counter()
                tracked = pipeline.analyse(frame)
                elapsed_ms = (time.perf_counter() - start) * 1000 - tracked.stage_ms.get(PARSING_STAGE, 0.0)
                yield json.dumps(frame_record(source, tracked, elapsed_ms))

    def photo_lines(source: str) -> list[str]:
        """Photos are tracked ahead on every core. A video waits its turn, so that its lines stream."""
        return [] if is_video(Path(source)) else list(lines_of(source))

    def show(job: tuple[str, "Future[list[str]]"]) -> None:
        source, photo = job
        for line in photo.result() or lines_of(source):
            print(line, flush=True)

    with mapped_ahead(photo_lines, inputs) as jobs:
        for_each(jobs, show)


def frames_of(path: Path, with_bar: bool) -> Iterator["Frame"]:
    """A photo, or each frame of a video. A progress bar would garble lines that are printed meanwhile."""
    if not is_video(path):
        from tryon.media.photo import read_photo

        yield read_photo(path)
        return
    from tryon.media.video import VideoReader
    from tryon.progress import with_progress

    with VideoReader(path) as reader:
        yield from with_progress(reader, path.name, reader.frame_count) if with_bar else reader
