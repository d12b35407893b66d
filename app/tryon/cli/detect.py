"""`tryon detect`: one cascade's boxes, a JSON line for each image."""

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tryon.cli.running import for_each
from tryon.detection.search import Search

if TYPE_CHECKING:
    from concurrent.futures import Future

    import numpy as np

SCALE_FACTOR_RANGE = (1.01, 10.0)


def _in_range(factor: float) -> float:
    if not SCALE_FACTOR_RANGE[0] <= factor <= SCALE_FACTOR_RANGE[1]:
        raise typer.BadParameter("it must be from {:g} to {:g}".format(*SCALE_FACTOR_RANGE))
    return factor


ScaleFactorOption = Annotated[
    float, typer.Option(metavar="RATIO", callback=_in_range, help="The step from one box size to the next.")
]
MinNeighborsOption = Annotated[
    int, typer.Option(metavar="N", min=0, help="A box needs more windows than this; 0 gives the raw windows.")
]
MinSizeOption = Annotated[int, typer.Option(metavar="PIXELS", min=0, help="The smallest box to look for.")]


def detect(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Photos.")],
    cascade: Annotated[
        Path | None,
        typer.Option(metavar="XML", help="An LBP or Haar cascade. Default: the shipped face cascade."),
    ] = None,
    scale_factor: ScaleFactorOption = Search.scale_factor,
    min_neighbors: MinNeighborsOption = Search.min_neighbors,
    min_size: MinSizeOption = 0,
) -> None:
    """Run one cascade, upright and unpadded as OpenCV does, and print one JSON line an image."""
    from tryon.detection.cascade.files import open_scanner
    from tryon.detection.scan.multiscale import detect_boxes, warm_up
    from tryon.locations import FACE_CASCADE
    from tryon.media.photo import read_grey
    from tryon.prefetch import mapped_ahead

    scanner = open_scanner(cascade or FACE_CASCADE)
    warm_up(scanner)
    search = Search(min_size=min_size, scale_factor=scale_factor, min_neighbors=min_neighbors)

    def detect_in(job: tuple[str, "Future[np.ndarray]"]) -> None:
        source, grey = job[0], job[1].result()
        start = time.perf_counter()
        boxes = detect_boxes(scanner, grey, search)
        elapsed_ms = (time.perf_counter() - start) * 1000
        print(json.dumps({"source": source, "ms": round(elapsed_ms, 3), "boxes": boxes.tolist()}), flush=True)

    # The scan has threads of its own, so only decoding is left to do ahead.
    with mapped_ahead(lambda source: read_grey(Path(source)), images) as jobs:
        for_each(jobs, detect_in)
