"""`tryon-train label` and `tryon-train landmarks`."""

import importlib.util
import logging
import os
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from tryon.cli.options import ForceOption
from tryon.errors import InputError, TryonError

log = logging.getLogger(__name__)

LABELS_NAME = "landmarks.npz"
_TEACHER_IN_DATA = "peers/face_landmarker.task"


def label(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Face photos, in and below it.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help=f"Default: {LABELS_NAME} in DIR.")
    ] = None,
    teacher_file: Annotated[
        Path | None,
        typer.Option(
            "--teacher", metavar="FILE", help=f"MediaPipe's model. Default: $TRYON_DATA/{_TEACHER_IN_DATA}."
        ),
    ] = None,
    eye_files: Annotated[
        bool, typer.Option(help="Write an .eye file beside each photo that has none.")
    ] = True,
    networks: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Label what MediaPipe misses with these, not the shipped ones."),
    ] = None,
) -> None:
    """Label face photos with MediaPipe's points, and profiles with Try-on's. The same command resumes."""
    if teacher_file is None and "TRYON_DATA" not in os.environ:
        raise typer.BadParameter("give the path to MediaPipe's face_landmarker.task", param_hint="--teacher")

    from tryon_training.datasets.labels import Problems
    from tryon_training.landmarks.labelling import label_folder
    from tryon_training.landmarks.student import Student
    from tryon_training.landmarks.teacher import Teacher

    output, problems = output or folder / LABELS_NAME, Problems()
    with closing(Teacher(teacher_file or Path(os.environ["TRYON_DATA"], _TEACHER_IN_DATA))) as teacher:
        faces = label_folder(folder, output, teacher, Student(networks), eye_files, problems)
    if not faces:
        raise InputError(
            folder, "the teacher found no face in it", "Give portraits in which the face is large."
        )
    log.info("%d photos have a model-labelled face.", faces)
    print(output)
    raise typer.Exit(1 if problems.count else 0)


def landmarks(
    data: Annotated[Path, typer.Option(metavar="DIR", help="Photos that `tryon-train label` has labelled.")],
    backgrounds: Annotated[Path, typer.Option(metavar="DIR", help="Photos that show no face.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR")] = Path("trained-networks"),
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help=f"Default: {LABELS_NAME} in --data.")
    ] = None,
    hands: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Hands on plain black or white, to lay over faces.")
    ] = None,
    crops: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Crops to show each network, instead of the recipe's."),
    ] = None,
    start_from: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Go on from these networks, such as those in assets.")
    ] = None,
    hold_out: Annotated[
        bool, typer.Option(help="Set aside the tenth that the benchmarks measure on.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    force: ForceOption = False,
) -> None:
    """Train the landmark networks, on a GPU if there is one. The same command resumes."""
    if not all(map(importlib.util.find_spec, ("torch", "onnx"))):
        raise TryonError(
            'Training networks needs PyTorch. In the project folder, run: pip install -e ".[networks]"'
        )

    from tryon.files.outputs import writing_outputs
    from tryon.tracking.landmarks.scheme import EYE_NETWORK, FACE_NETWORK, HEAD_MODEL
    from tryon_training.landmarks.dataset import LandmarkSources, gather
    from tryon_training.landmarks.train import train_networks

    output.mkdir(parents=True, exist_ok=True)
    sources = LandmarkSources(data, labels or data / LABELS_NAME, backgrounds, hands, hold_out)
    with writing_outputs([output / name for name in (FACE_NETWORK, EYE_NETWORK, HEAD_MODEL)], force=force):
        train_networks(gather(sources, seed), output, crops, seed, start_from)
    log.info("Try them with: tryon --networks %s", output)
    print(output)
