"""What cameras, rooms, hands and glasses do to a crop, on whole batches of (n, side, side), 0 to 1."""

import math
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from tryon.tracking.landmarks.scheme import CONTRAST_FLOOR, RIGIDITY, VERTICES

# A vertex, how far its pull reaches, and how far it usually moves sideways and down, in millimetres.
_EXPRESSIVE = (
    (17, 20.0, 4.0, 3.0),
    (152, 22.0, 2.5, 5.0),
    (61, 14.0, 3.0, 3.0),
    (291, 14.0, 3.0, 3.0),
    (105, 9.0, 1.0, 2.5),
    (334, 9.0, 1.0, 2.5),
    (107, 8.0, 1.5, 2.0),
    (336, 8.0, 1.5, 2.0),
)
_CORNERS_AND_TEMPLES = [VERTICES.tolist().index(vertex) for vertex in (33, 263, 127, 356)]


class CropDice:
    """One random number for each crop, shaped to broadcast over its pixels."""

    def __init__(self, count: int, device: torch.device) -> None:
        self._shape, self._device = (count, 1, 1), device

    def between(self, low: float, high: float) -> Tensor:
        return torch.empty(self._shape, device=self._device).uniform_(low, high)

    def normal(self, deviation: float) -> Tensor:
        return torch.empty(self._shape, device=self._device).normal_(0, deviation)

    def chance(self, probability: float) -> Tensor:
        return self.between(0, 1) < probability


def pixel_grid(side: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """The x and y of each pixel's centre, in a crop that runs from -1 to 1."""
    steps = (torch.arange(side, device=device) + 0.5) * (2 / side) - 1
    return steps[None, None, :], steps[None, :, None]


def with_grimace(crops: Tensor, points: Tensor, unit: Tensor) -> tuple[Tensor, Tensor]:
    """Pulls the mouth, the jaw and the brows about, and only the landmarks that lie on them.

    The teacher lets expressions tilt the whole head; seeing both versions teaches the network not to.
    """
    dice = CropDice(len(crops), crops.device)
    pulls = []
    for vertex, reach_mm, sideways_mm, down_mm in _EXPRESSIVE:
        centre = points[:, VERTICES.tolist().index(vertex), None, None, :2]
        shift = torch.stack([dice.normal(sideways_mm), dice.normal(down_mm)], dim=-1)
        pulls.append((centre, reach_mm * unit, shift * unit[..., None]))

    def pull_at(places: Tensor) -> Tensor:
        weighted = (
            shift * (-0.5 * (places - centre).square().sum(-1) / reach**2).exp()[..., None]
            for centre, reach, shift in pulls
        )
        return sum(weighted, torch.zeros_like(places))

    def grid(side: int) -> Tensor:
        return torch.stack(torch.broadcast_tensors(*pixel_grid(side, crops.device)), dim=-1)

    coarse = pull_at(grid(24)).permute(0, 3, 1, 2)
    field = _enlarged(coarse, crops.shape[-1]).permute(0, 2, 3, 1)
    sources = grid(crops.shape[-1]) - field
    pulled = functional.grid_sample(crops[:, None], sources, padding_mode="border", align_corners=False)
    loose = _loose_landmarks(crops.device)
    return pulled[:, 0], points + functional.pad(pull_at(points[:, None, :, :2])[:, 0] * loose, (0, 1))


@cache
def _loose_landmarks(device: torch.device) -> Tensor:
    return torch.as_tensor(RIGIDITY == 0, device=device)[:, None]


def with_glasses(crops: Tensor, pupils: Tensor, unit: Tensor) -> tuple[Tensor, Tensor]:
    """Rims, tint and glare around (n, 2, 2) pupils; `unit` is a millimetre. Also the light let through."""
    dice = CropDice(len(crops), crops.device)
    x, y = pixel_grid(crops.shape[-1], crops.device)
    middle, across = pupils.mean(1)[..., None, None], (pupils[:, 1] - pupils[:, 0])[..., None, None]
    span = across.norm(dim=1).clamp_min(1e-3)
    x, y = x - middle[:, 0], y - middle[:, 1]
    along = (x * across[:, 0] + y * across[:, 1]) / span**2 * 63 + dice.normal(2.5)
    down = (y * across[:, 0] - x * across[:, 1]) / span / unit - dice.between(-2, 9)
    half_width, half_height, power = dice.between(22, 28), dice.between(13, 24), dice.between(2, 4)
    outward = along.abs() - half_width - dice.between(7, 10)
    radius = ((outward / half_width).abs() ** power + (down / half_height).abs() ** power) ** (1 / power)
    from_rim = (radius - 1) * half_height
    pixel_mm = 2 / crops.shape[-1] / unit
    lens = (0.5 - from_rim / pixel_mm).clamp(0, 1)
    bar = (down + half_height * 0.45).abs() + (along.abs() - 72).clamp_min(0) + (-from_rim).clamp_min(0) * 4
    rim = (0.5 + (dice.between(0.2, 1.7) ** 2 - torch.minimum(from_rim.abs(), bar)) / pixel_mm).clamp(0, 1)

    through = torch.where(dice.chance(0.3), dice.between(0, 0.7) ** 2, dice.between(0.85, 1))
    glare = (_clouds(crops, 12) - 0.6).clamp(0, 1) * dice.between(0, 1) ** 3
    crops = torch.lerp(crops, crops * through + glare + dice.between(0, 0.1), lens)
    return torch.lerp(crops, dice.between(0, 0.9).expand_as(crops) ** 3, rim * dice.between(0.6, 1)), through


def with_sides(crops: Tensor, points: Tensor, unit: Tensor) -> Tensor:
    """The side of a pair of glasses, along the nearer temple of each face that is turned."""
    dice = CropDice(len(crops), crops.device)
    x, y = pixel_grid(crops.shape[-1], crops.device)
    corner, other_corner, temple, other_temple = (
        points[:, place, :, None, None] for place in _CORNERS_AND_TEMPLES
    )
    nearer_mm = (other_temple[:, 2] - temple[:, 2]) / unit
    right_is_near = (nearer_mm > 0)[:, None]
    start, end = (
        torch.where(right_is_near, corner, other_corner),
        torch.where(right_is_near, temple, other_temple),
    )
    run_x, run_y, _ = (end - start).unbind(1)
    run_y = run_y + dice.normal(3) * unit
    x, y = x - start[:, 0], y - start[:, 1] + dice.between(-2, 9) * unit
    along = ((x * run_x + y * run_y) / (run_x**2 + run_y**2 + 1e-6)).clamp(-0.1, 1.8)
    away = torch.hypot(x - along * run_x, y - along * run_y)
    side = (0.5 + (dice.between(0.7, 2.2) ** 2 * unit - away) * (crops.shape[-1] / 2)).clamp(0, 1)
    return torch.lerp(crops, dice.between(0, 0.9).expand_as(crops) ** 3, side * (nearer_mm.abs() > 50))


def with_hand(crops: Tensor, hands: Tensor) -> Tensor:
    """Lays a photographed hand, (n, 2, side, side) grey and opacity, over each face, in about its tone."""
    dice = CropDice(len(crops), crops.device)
    x, y = pixel_grid(crops.shape[-1], crops.device)
    x = (x - dice.normal(0.55)) * (dice.chance(0.5) * 2.0 - 1)
    y = y - torch.where(dice.chance(0.6), dice.between(0.6, 1.5), dice.between(-0.8, 0.8))
    angle, size = dice.normal(1.0), dice.between(0.8, 1.5)
    grid = torch.stack([x * angle.cos() + y * angle.sin(), y * angle.cos() - x * angle.sin()], dim=-1)
    grey, opacity = functional.grid_sample(hands, grid / size[..., None], align_corners=False).unbind(1)
    return torch.lerp(crops, (2 * grey * _skin_tone(crops, dice)).clamp_max(1), opacity)


def with_cover(crops: Tensor, scenery: Tensor) -> Tensor:
    """A blurred hand, a cup or hair over a part of the face, most often the lower one."""
    dice = CropDice(len(crops), crops.device)
    x, y = pixel_grid(crops.shape[-1], crops.device)
    low = dice.chance(0.6)
    x = x - dice.normal(0.4)
    y = y - torch.where(low, dice.between(0.35, 0.95), dice.between(-1, 0.6))
    angle, size = dice.between(0, math.pi), torch.where(low, dice.between(0.6, 1.2), dice.between(0.3, 0.9))
    along, across = x * angle.cos() + y * angle.sin(), y * angle.cos() - x * angle.sin()
    radius = torch.hypot(along / dice.between(0.6, 1.1), across / dice.between(0.25, 0.55)) / size
    cover = ((1 - radius + 0.12 * _clouds(crops, 8)) * dice.between(6, 25)).clamp(0, 1)
    fingers = (across * dice.between(14, 26) + along * dice.normal(2)).sin().abs() ** dice.between(0, 0.35)
    hand = (
        _skin_tone(crops, dice)
        * fingers
        * (1 + 0.12 * _clouds(crops, 5))
        * (1 - 0.25 * radius**4).clamp_min(0)
    )
    return torch.lerp(crops, torch.where(dice.chance(0.3), hand, scenery), cover)


def as_photographed(crops: Tensor) -> Tensor:
    """Uneven and dim light, darker skin, blur and noise; then scaled as the tracker scales its crops."""
    dice = CropDice(len(crops), crops.device)
    x, y = pixel_grid(crops.shape[-1], crops.device)
    harsh = dice.between(0, 1) ** 2
    in_face = (3 - 3 * torch.hypot(x / 0.85, y / 1.1)).clamp(0, 1)
    darker = dice.chance(0.25) * dice.between(0, 0.9) * in_face
    shade = (x * dice.normal(0.6) + y * dice.normal(0.35) + 0.3 * _clouds(crops, 4)) * harsh
    crops = crops.clamp_min(1e-3) ** (dice.normal(0.28).exp() + darker) * (shade + dice.normal(0.15)).exp()
    crops = crops.clamp_max(1)

    soft = _blurred(crops, 1)
    crops = torch.lerp(crops, soft, dice.between(-0.4, 1.0))
    smeared = _blurred(soft, 2, dice.between(0, 1), dice.between(0, 1))
    crops = torch.where(dice.chance(0.2), smeared, crops)

    exposure = torch.where(dice.chance(0.25), dice.between(0.08, 0.5), dice.between(0.6, 1))
    grain = torch.randn_like(crops)
    grain = torch.where(dice.chance(0.5), grain, _blurred(grain, 1) * 2)
    levels = (crops * (255 * exposure) + grain * dice.between(0, 1) ** 2 * (1.5 + 7 * exposure)).round()
    levels = levels.clamp(0, 255)
    levels -= levels.mean(dim=(1, 2), keepdim=True)
    return levels / (levels.square().mean(dim=(1, 2), keepdim=True).sqrt() + CONTRAST_FLOOR)


def _skin_tone(crops: Tensor, dice: CropDice) -> Tensor:
    return crops[:, 40:56, 40:56].mean((1, 2), keepdim=True) * dice.between(0.7, 1.35)


def _blurred(crops: Tensor, reach: int, across: Tensor | float = 1.0, down: Tensor | float = 1.0) -> Tensor:
    """A 1-2-1 blur with its taps `reach` apart, at some strength along each axis."""
    padded = functional.pad(crops[:, None], (reach,) * 4, mode="replicate")[:, 0]
    middle = padded[:, :, reach:-reach]
    rows = torch.lerp(middle, (padded[:, :, : -2 * reach] + padded[:, :, 2 * reach :]) / 2, across / 2)
    return torch.lerp(rows[:, reach:-reach], (rows[:, : -2 * reach] + rows[:, 2 * reach :]) / 2, down / 2)


def _clouds(crops: Tensor, cells: int) -> Tensor:
    return _enlarged(torch.randn(len(crops), cells, cells, device=crops.device), crops.shape[-1])


def _enlarged(coarse: Tensor, side: int) -> Tensor:
    """Bilinear, along the last two axes. On a GPU, `interpolate` goes through a batch one crop at a time."""
    cells = coarse.shape[-1]
    places = ((torch.arange(side, device=coarse.device) + 0.5) * (cells / side) - 0.5).clamp(0, cells - 1)
    shares = (1 - (places[:, None] - torch.arange(cells, device=coarse.device)).abs()).clamp_min(0)
    return shares @ coarse @ shares.T
