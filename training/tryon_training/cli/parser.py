"""`tryon-train parser`."""

import importlib.util
import logging
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tryon.cli.options import ForceOption
from tryon.errors import TryonError

log = logging.getLogger(__name__)

_SEGMENTER_IN_DATA = "peers/hair_segmenter.tflite"


def parser(
    faces: Annotated[list[Path], typer.Option(metavar="DIR", help="Photos of faces. May be repeated.")],
    wearers: Annotated[
        list[Path],
        typer.Option(
            metavar="CSV|DIR",
            help="Who among them wears glasses: a table of image and wears_glasses, or a folder in which "
            "all do. May be repeated. The network sorts the other faces itself.",
        ),
    ],
    hands: Annotated[Path, typer.Option(metavar="DIR", help="Hands, fingers up, on black or white.")],
    backgrounds: Annotated[Path, typer.Option(metavar="DIR", help="Photos that show no face.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR")] = Path("trained-parser"),
    pairs: Annotated[
        list[Path] | None,
        typer.Option("--pair", metavar="FILE", help="A model or product photo to wear too. May be repeated."),
    ] = None,
    lenses: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="Which wearers have dark lenses: a table of image and lenses."),
    ] = None,
    designs: Annotated[int, typer.Option(min=1, metavar="N", help="Random pairs to build.")] = 400,
    ear_labels: Annotated[
        int, typer.Option(min=0, metavar="N", help="Faces whose ears SAM looks for.")
    ] = 2600,
    segmenter: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"MediaPipe's model. Default: $TRYON_DATA/{_SEGMENTER_IN_DATA}."),
    ] = None,
    samples: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Samples to train on, instead of the recipe's.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(min=0.01, metavar="N", help="The most time to train for, likewise.")
    ] = None,
    hold_out: Annotated[
        bool, typer.Option(help="Set aside the people that the benchmarks measure on.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    force: ForceOption = False,
) -> None:
    """Train the network that erases glasses and finds hair, hands and ears. The same command resumes."""
    _require("networks", "torch", "onnx")

    import torch

    from tryon.files.atomic import write_atomically
    from tryon.files.outputs import check_outputs, writing_outputs
    from tryon.parsing.parser import NETWORK
    from tryon_training.parser import packs, train
    from tryon_training.parser.faces import cut_faces, read_lenses, read_wearers
    from tryon_training.parser.labelling import label_masks
    from tryon_training.parser.occluders import cut_occluders
    from tryon_training.parser.pairs import draw_pairs

    network, face_pack = output / NETWORK.name, output / packs.FACES
    check_outputs([network], force=force)
    if not (output / packs.MASKS).exists():
        _require("masks", "mediapipe", "transformers")
        if segmenter is None and "TRYON_DATA" not in os.environ:
            raise typer.BadParameter(
                "give the path to MediaPipe's hair_segmenter.tflite", param_hint="--segmenter"
            )
    hair_model = segmenter or Path(os.environ.get("TRYON_DATA", ""), _SEGMENTER_IN_DATA)
    known = {photo: wears for source in wearers for photo, wears in read_wearers(source).items()}
    tints = read_lenses(lenses) if lenses else None
    for name, make in (
        (packs.OCCLUDERS, lambda pack: cut_occluders(hands, backgrounds, hold_out, pack)),
        (packs.FACES, lambda pack: cut_faces(faces, known, hold_out, pack)),
        (packs.MASKS, lambda pack: label_masks(face_pack, hair_model, ear_labels, pack)),
        (packs.PAIRS, lambda pack: draw_pairs(designs, pairs or (), face_pack, seed, pack)),
    ):
        if (output / name).exists():
            log.info("%s is used as it is. Remove it to make it again.", output / name)
        else:
            make(output / name)

    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    recipe = train.ON_GPU if device.type == "cuda" else train.ON_CPU
    recipe = replace(recipe, samples=samples or recipe.samples, minutes=minutes or recipe.minutes)
    content = train.train(output, recipe, device, seed, tints)
    with writing_outputs([network], force=force):
        write_atomically(network, content)
    (output / train.CHECKPOINT).unlink()
    log.info("To use it, copy it over %s", NETWORK)
    print(network)


def _require(extra: str, *modules: str) -> None:
    if missing := [name for name in modules if not importlib.util.find_spec(name)]:
        raise TryonError(f'This needs {missing[0]}. In the project folder, run: pip install -e ".[{extra}]"')
