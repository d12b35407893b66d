"""From labelled faces and scenery to the three files that the tracker loads."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from tryon.files.atomic import write_atomically
from tryon.tracking.landmarks.scheme import EYE_NETWORK, FACE_NETWORK, HEAD_MODEL, NETWORKS_VERSION
from tryon_training.landmarks.batches import LandmarkBatches
from tryon_training.landmarks.dataset import LandmarkData
from tryon_training.landmarks.fitting import Schedule, fit
from tryon_training.landmarks.losses import EyeLoss, FaceLoss
from tryon_training.landmarks.networks import eye_network, face_network, start_from, to_onnx


@dataclass(frozen=True)
class NetworkRecipe:
    face: Schedule
    eye: Schedule


ON_CPU = NetworkRecipe(face=Schedule(3_000_000, 256, uses=3), eye=Schedule(3_000_000, 512, uses=2))
ON_GPU = NetworkRecipe(face=Schedule(60_000_000, 1024), eye=Schedule(30_000_000, 2048))


def train_networks(
    data: LandmarkData, output: Path, crops: int | None, seed: int, start: Path | None = None
) -> None:
    """Trains on a GPU if there is one, from scratch or from the networks in the folder `start`.

    `crops` replaces the recipe's number for each network.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    recipe = ON_GPU if device.type == "cuda" else ON_CPU
    torch.backends.cudnn.benchmark = True
    torch.manual_seed(seed)
    batches = LandmarkBatches(data, device)
    digest = zlib.crc32(data.faces.points.tobytes())
    job = f"{NETWORKS_VERSION} {seed} {digest} {len(data.scenery.pixels)} {len(data.hands)} {start}"
    files = {HEAD_MODEL: data.head.to_bytes()}
    checkpoints = []
    face, eye = (replace(schedule, crops=crops or schedule.crops) for schedule in (recipe.face, recipe.eye))
    face_net, eye_net = (
        network.to(device, memory_format=torch.channels_last)
        for network in (face_network(data.head.landmarks), eye_network())
    )
    if start:
        start_from(face_net, start / FACE_NETWORK, batches.faces(4 * face.batch).crops)
        start_from(eye_net, start / EYE_NETWORK, batches.eyes(4 * eye.batch).crops)
    for name, network, loss, schedule in (
        (FACE_NETWORK, face_net, FaceLoss(batches, face, device), face),
        (EYE_NETWORK, eye_net, EyeLoss(batches, eye), eye),
    ):
        checkpoints.append((output / name).with_suffix(".checkpoint"))
        fit(network, loss, schedule, checkpoints[-1], job)
        files[name] = to_onnx(network)
    for name, content in files.items():
        write_atomically(output / name, content)
    for checkpoint in checkpoints:
        checkpoint.unlink()
