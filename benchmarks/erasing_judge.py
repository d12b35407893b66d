"""An independent judge of whether a face wears glasses: a linear probe on DINOv2, from MTFL's own labels.

It shares no weights, features or crop with the parser, which never saw it in training. Half of its
photos are blurred or grey, so that a smear doesn't pass for a bare face.
"""

import csv
import math
from collections.abc import Sequence

import cv2
import numpy as np
import torch
import transformers

from measuring import data_folder
from tryon.caching import DiskCache
from tryon.parsing.band import Band
from tryon_training.precision import fast_type

MODEL = "facebook/dinov2-small"
SIZE = (224, 112)
SPANS_ACROSS = 2.8
EACH_KIND = 750
FOR_CHECKING = 5
"""One photo in this many is kept from the probe, to measure it."""

_CACHE = DiskCache("judge", 1 << 20)


def eye_band(pixels: np.ndarray, pupils: np.ndarray) -> np.ndarray:
    across, down = (pupils[1] - pupils[0]).tolist()
    return Band(*pupils.mean(axis=0), SPANS_ACROSS * math.hypot(across, down), math.atan2(down, across)).cut(
        pixels, SIZE
    )


def blurred(band: np.ndarray, spans: float) -> np.ndarray:
    return cv2.GaussianBlur(band, (0, 0), spans * SIZE[0] / SPANS_ACROSS)


class GlassesJudge:
    def __init__(self) -> None:
        transformers.logging.disable_progress_bar()
        self._type = fast_type(torch.device("cpu"))
        self._model = transformers.AutoModel.from_pretrained(MODEL, dtype=self._type).eval()
        key = f"{MODEL} {SIZE} {SPANS_ACROSS} {EACH_KIND}".encode()
        if (stored := _CACHE.get(key)) is None:
            _CACHE.put(key, stored := self._fit().tobytes())
        *weights, self._bias, self.accuracy = np.frombuffer(stored, np.float32).tolist()
        self._weights = np.array(weights)

    def odds(self, bands: Sequence[np.ndarray]) -> np.ndarray:
        """The log odds that each eye band shows glasses."""
        return self._features(bands).numpy() @ self._weights + self._bias

    def _features(self, bands: Sequence[np.ndarray]) -> torch.Tensor:
        features = []
        for first in range(0, len(bands), 8):
            rgb = (np.array(bands[first : first + 8])[..., ::-1] / 255 - (0.485, 0.456, 0.406)) / (
                0.229,
                0.224,
                0.225,
            )
            with torch.no_grad():
                tokens = self._model(
                    torch.tensor(rgb, dtype=self._type).permute(0, 3, 1, 2)
                ).last_hidden_state.float()
            features.append(torch.cat([tokens[:, 0], tokens[:, 1:].mean(dim=1)], dim=1))
        return torch.cat(features)

    def _fit(self) -> np.ndarray:
        """The probe's weights, its bias, and its accuracy on the photos kept from it."""
        faces, rng = data_folder() / "faces", np.random.default_rng(0)
        with (faces / "mtfl_points.csv").open(newline="") as table:
            rows = list(csv.DictReader(table))
        rows = [row for kind in "01" for row in [r for r in rows if r["wears_glasses"] == kind][:EACH_KIND]]
        bands = []
        for row in rows:
            pupils = np.array(
                [[float(row[f"{side}_eye_{axis}"]) for axis in "xy"] for side in ("right", "left")]
            )
            band = eye_band(cv2.imread(str(faces / "mtfl" / row["image"])), pupils)
            band = blurred(band, rng.uniform(0.01, 0.06)) if rng.random() < 0.4 else band
            bands.append(
                np.dstack([cv2.cvtColor(band, cv2.COLOR_BGR2GRAY)] * 3) if rng.random() < 0.15 else band
            )
        features = self._features(bands)
        wears = torch.tensor([float(row["wears_glasses"]) for row in rows])
        learn = torch.arange(len(rows)) % FOR_CHECKING > 0
        probe = torch.zeros(features.shape[1] + 1, requires_grad=True)
        optimiser = torch.optim.LBFGS([probe], max_iter=300, line_search_fn="strong_wolfe")

        def loss() -> torch.Tensor:
            optimiser.zero_grad()
            odds = features[learn] @ probe[:-1] + probe[-1]
            value = (
                torch.nn.functional.binary_cross_entropy_with_logits(odds, wears[learn])
                + 0.02 * probe[:-1].square().sum()
            )
            value.backward()
            return value

        optimiser.step(loss)
        right = (features[~learn] @ probe[:-1] + probe[-1] > 0) == (wears[~learn] > 0)
        return np.append(probe.detach().numpy(), right.float().mean()).astype(np.float32)
