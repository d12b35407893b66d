"""Warps tiles into training crops, with their answers, on whichever device trains.

A *placement* is a row of (x, y, half side, roll clockwise, ±1 for mirroring) that puts a crop on a tile.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tryon.tracking.landmarks import scheme
from tryon_training.landmarks.augmentation import (
    CropDice,
    as_photographed,
    pixel_grid,
    with_cover,
    with_glasses,
    with_grimace,
    with_hand,
    with_sides,
)
from tryon_training.landmarks.dataset import LandmarkData
from tryon_training.landmarks.mesh import MIRROR
from tryon_training.landmarks.tiles import TILE_PX, Tiles

_HARD_SCENERY = 20_000
_MOST_YAW_AHEAD = math.radians(35)
_MOST_YAW_FOR_FAR_EYE = math.radians(45)


@dataclass(frozen=True)
class FaceBatch:
    crops: Tensor
    """Two views of each face, one half after the other, and then crops that show no face."""
    points: Tensor
    placements: Tensor
    units: Tensor
    """Crop units in a millimetre."""
    fresh_scenery: Tensor
    """The tile and placement of the first crops that show no face."""


@dataclass(frozen=True)
class EyeBatch:
    crops: Tensor
    pupils: Tensor
    diameters: Tensor
    clear: Tensor
    """How well the iris shows, 0 to 1."""
    units: Tensor


class TileStore:
    def __init__(self, tiles: Tiles, device: torch.device) -> None:
        self.device = device
        self._pixels = torch.from_numpy(tiles.pixels).to(device)
        self._bounds = self.tensor(tiles.bounds)

    def tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, dtype=torch.float32, device=self.device)

    def any(self, count: int) -> Tensor:
        return torch.randint(len(self._pixels), (count,), device=self.device)

    def cut(
        self, chosen: Tensor, placements: Tensor, side: int, cut_off: float = 0.0
    ) -> tuple[Tensor, Tensor]:
        """The crops, and where each lies on its photo. A share `cut_off` run over a picture's edge."""
        centre_x, centre_y, half, roll, mirror = placements.T[..., None, None]
        across, down = pixel_grid(side, self.device)
        cos, sin = half * roll.cos(), half * roll.sin()
        x = (centre_x + across * mirror * cos) - down * sin
        y = (centre_y + across * mirror * sin) + down * cos
        if cut_off:
            dice = CropDice(len(chosen), self.device)
            near = [
                half * torch.where(dice.chance(cut_off / 4), dice.between(0.35, 1), 9.0) for _ in range(4)
            ]
            x, y = (
                x.clamp(centre_x - near[0], centre_x + near[1]),
                y.clamp(centre_y - near[2], centre_y + near[3]),
            )
        left, top, right, bottom = self._bounds[chosen].T[..., None, None]
        inside = (x >= left) & (x <= right) & (y >= top) & (y <= bottom)
        grid = torch.stack([x, y], dim=-1) * (2 / (TILE_PX - 1)) - 1
        tiles = self._pixels[chosen, None].float()
        return functional.grid_sample(tiles, grid, padding_mode="border", align_corners=True)[
            :, 0
        ] / 255, inside


class LandmarkBatches:
    def __init__(self, data: LandmarkData, device: torch.device) -> None:
        faces = data.faces
        self._faces, self._scenery = TileStore(faces, device), TileStore(data.scenery, device)
        self._hands = torch.from_numpy(data.hands).to(device)
        self._device = device
        self._points, self._crops, self._eyes, self._yaws = map(
            self._faces.tensor, (faces.points, faces.crops, faces.eyes, faces.yaws)
        )
        self._real = torch.as_tensor(np.flatnonzero(~faces.turned), device=device)
        most_yaw = max(_MOST_YAW_AHEAD, abs(faces.yaws[~faces.turned]).min())
        self._ahead = torch.as_tensor(
            np.flatnonzero(~faces.turned & (abs(faces.yaws) <= most_yaw)), device=device
        )
        self._twins = torch.as_tensor(scheme.twins(MIRROR), device=device)
        self._hard = self._any_scenery(_HARD_SCENERY)

    def faces(self, size: int) -> FaceBatch:
        pairs, empty = size * 3 // 8, size // 4
        chosen = self._choose(pairs, self._real, 0.42).repeat(2)
        dice = CropDice(2 * pairs, self._device)
        # A crop from the last frame's points is close; one from a cascade's box may be far out.
        rough = torch.where(dice.chance(0.3), dice.between(1.5, 4), dice.between(0.3, 1.3))[:, 0, 0]
        ideal = self._ideal(chosen, scheme.FACE_CROP_MM, _signs(pairs, self._device).repeat(2))
        placements = _shaken(ideal, rough * 0.06, rough * 0.055, rough * 0.085)
        crops, inside = self._faces.cut(chosen, placements, scheme.FACE_CROP_PX, cut_off=0.12)
        points = _in_crop(self._points[chosen], placements)
        points = torch.where(placements[:, 4, None, None] < 0, points[:, self._twins], points)
        units = self._crops[chosen, 2] / placements[:, 2]

        some = slice(0, pairs * 2 // 3)
        crops[some], points[some] = with_grimace(crops[some], points[some], units[some, None, None])

        fresh = self._any_scenery(empty // 2)
        nothing = self._no_faces(empty, fresh)
        scenery = nothing[torch.randint(empty * 3 // 4, (2 * pairs,), device=self._device)]
        crops = torch.where(inside | dice.chance(0.3), crops, scenery)
        wearing = self._shuffled(2 * pairs)[: pairs // 3]
        worn, unit = points[wearing], units[wearing, None, None]
        crops[wearing] = with_sides(
            with_glasses(crops[wearing], worn[:, scheme.PUPILS, :2], unit)[0], worn, unit
        )
        crops = torch.cat([crops, nothing])
        covered, handled = self._shuffled(len(crops))[: size // 4].chunk(2)
        crops[covered] = with_cover(crops[covered], scenery[: len(covered)])
        if len(self._hands):
            hands = self._hands[torch.randint(len(self._hands), handled.shape, device=self._device)]
            crops[handled] = with_hand(crops[handled], hands / 255)
        return FaceBatch(as_photographed(crops)[:, None], points, placements, units, fresh)

    def mirrored(self, batch: FaceBatch) -> FaceBatch:
        points = batch.points[:, self._twins] * batch.points.new_tensor([-1, 1, 1])
        placements = batch.placements * batch.placements.new_tensor([1, 1, 1, 1, -1])
        return replace(batch, crops=batch.crops.flip(3), points=points, placements=placements)

    def remember_hard(self, fresh: Tensor, scores: Tensor) -> None:
        """Keeps the fresh scenery that looked most like a face, given the scores of the empty crops."""
        hardest = scores[: len(fresh)].topk(max(1, len(fresh) // 24)).indices
        slots = torch.randint(_HARD_SCENERY, hardest.shape, device=self._device)
        self._hard[slots] = fresh[hardest]

    def eyes(self, size: int) -> EyeBatch:
        """Left eyes are mirrored, so that the network only ever sees right ones."""
        chosen = self._choose(size, self._ahead, 0.78)
        yaws = self._yaws[chosen]
        left = torch.where(
            yaws.abs() > _MOST_YAW_FOR_FAR_EYE, yaws < 0, _signs(size, self._device) < 0
        ).long()
        pupils = self._points[chosen, scheme.PUPILS]
        own = pupils[torch.arange(size, device=self._device), left]
        ideal = self._ideal(chosen, scheme.EYE_CROP_MM, 1.0 - 2 * left)
        ideal[:, :2] = own[:, :2]
        rough = torch.rand(size, device=self._device) + 0.3
        placements = _shaken(ideal, rough * 0.14, rough * 0.07, rough * 0.08)
        crops = self._faces.cut(chosen, placements, scheme.EYE_CROP_PX)[0]
        units = self._crops[chosen, 2] / placements[:, 2]
        diameters, clear = self._eyes[chosen, left].T

        wearing = size // 7
        both = _in_crop(pupils[:wearing], placements[:wearing])[..., :2]
        both = torch.where(left[:wearing, None, None] > 0, both.flip(1), both)
        crops[:wearing], through = with_glasses(crops[:wearing], both, units[:wearing, None, None])
        clear[:wearing] *= (through[:, 0, 0] * 3).clamp_max(1)
        pupil = _in_crop(own[:, None], placements)[:, 0, :2]
        return EyeBatch(as_photographed(crops)[:, None], pupil, diameters / placements[:, 2], clear, units)

    def _shuffled(self, count: int) -> Tensor:
        return torch.rand(count, device=self._device).argsort()

    def _choose(self, count: int, favoured: Tensor, share: float) -> Tensor:
        """Tiles at random, of which at least `share` are among the `favoured`."""
        some = favoured[torch.randint(len(favoured), (count,), device=self._device)]
        return torch.where(torch.rand(count, device=self._device) < share, some, self._faces.any(count))

    def _ideal(self, chosen: Tensor, side_mm: float, mirror: Tensor) -> Tensor:
        x, y, px_per_mm, roll = self._crops[chosen].T
        return torch.stack([x, y, px_per_mm * side_mm / 2, roll, mirror], dim=1)

    def _any_scenery(self, count: int) -> Tensor:
        """Rows of a tile and a placement on it."""
        x, y, size, roll = torch.rand(4, count, device=self._device)
        half = 18 + 80 * size
        x, y = (half * 0.8 + share * (TILE_PX - 1.6 * half) for share in (x, y))
        roll = (roll * 4).floor() * (math.pi / 2) + torch.randn_like(roll) * 0.3
        return torch.stack([self._scenery.any(count), x, y, half, roll, _signs(count, self._device)], dim=1)

    def _no_faces(self, count: int, fresh: Tensor) -> Tensor:
        """Fresh scenery, scenery that fooled the network before, and parts of people that are not a face."""
        hard = self._hard[torch.randint(_HARD_SCENERY, (count // 4,), device=self._device)]
        rows = torch.cat([fresh, torch.cat([hard[:, :1], _shaken(hard[:, 1:], 0.06, 0.06, 0.08)], dim=1)])
        scenery = self._scenery.cut(rows[:, 0].long(), rows[:, 1:], scheme.FACE_CROP_PX, cut_off=0.2)[0]

        chosen = self._faces.any(count - len(rows))
        parts = self._ideal(chosen, scheme.FACE_CROP_MM, _signs(len(chosen), self._device))
        zoom, heading, distance, kind = torch.rand(4, len(chosen), device=self._device)
        upended, small = kind < 0.15, kind > 0.45
        reach = parts[:, 2] * torch.where(small, distance * 1.2, 1.1 + distance * 0.5) * ~upended
        parts[:, 0] += reach * (heading * math.tau).cos()
        parts[:, 1] += reach * (heading * math.tau).sin()
        parts[:, 2] *= torch.where(small, 0.18 + zoom * 0.24, 0.7 + zoom * 0.4)
        parts[:, 3] += upended * (math.pi + (distance - 0.5) * 2.6)
        return torch.cat([scenery, self._faces.cut(chosen, parts, scheme.FACE_CROP_PX)[0]])


def _signs(count: int, device: torch.device) -> Tensor:
    return torch.randint(2, (count,), device=device) * 2.0 - 1


def _shaken(placements: Tensor, shift: Tensor | float, zoom: Tensor | float, turn: Tensor | float) -> Tensor:
    x, y, half, roll, mirror = placements.T
    noise = torch.randn(4, len(placements), device=placements.device).clamp(-2.2, 2.2)
    moved = x + noise[0] * shift * half, y + noise[1] * shift * half
    return torch.stack([*moved, half * (noise[2] * zoom).exp(), roll + noise[3] * turn, mirror], dim=1)


def _in_crop(points: Tensor, placements: Tensor) -> Tensor:
    centre_x, centre_y, half, roll, mirror = placements.T[..., None]
    x, y = points[..., 0] - centre_x, points[..., 1] - centre_y
    across, down = x * roll.cos() + y * roll.sin(), y * roll.cos() - x * roll.sin()
    return torch.stack([across * mirror, down, points[..., 2]], dim=-1) / half[..., None]
