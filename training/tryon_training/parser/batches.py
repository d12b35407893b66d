"""Composes training samples from the packs: a band with glasses on, and what should be made of it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tryon.errors import InputError
from tryon.parsing.network import KINDS
from tryon_training.datasets.holdout import person_in
from tryon_training.parser import covering, packs
from tryon_training.parser.imaging import (
    WIDTH,
    Dice,
    edge,
    grey,
    grow,
    normalised,
    photographed,
    relit,
    sample,
    statistics,
)
from tryon_training.parser.packs import MASK_SIZE, TILE_SIZE, read_array, read_images
from tryon_training.parser.wearing import FacePoints, PairLayers, wear

NONE, CLEAR, DARK = range(len(KINDS))

_HALF_TILE = WIDTH * packs.TILE_WIDTH_IN_BANDS / 2 * np.array([1, TILE_SIZE[1] / TILE_SIZE[0]])
_NEAREST_POSES = 40
_ZONE_CELL = 4
_DARKNESS = {"clear": -6.0, "unsure": 0.0, "dark": 6.0}
_DOUBTED_BETWEEN = (0.25, 0.75)


@dataclass(frozen=True, eq=False)
class Batch:
    """The first `made` samples are bare faces, most with a rendered pair. The rest are real wearers."""

    made: int
    bands: Tensor
    """As the network takes them: normalised, with the camera's noise."""
    bare: Tensor
    noise: Tensor
    """(made,) images on the same scale: without the rendered pair, and the noise alone."""
    kinds: Tensor
    """(made,) indices of `KINDS`."""
    darkness: Tensor
    """For each real wearer, the log odds that their lenses are dark."""
    rims: Tensor
    zone: Tensor
    """(made,) masks of the rendered frame, and of the pair with its surroundings."""
    masks: Tensor
    known: Tensor
    """The planes of `network.MASKS` at half the band's size, and the weight of each pixel's label."""
    eyes: Tensor
    """1 inside the eyes' openings."""

    def mirrored(self) -> "Batch":
        images = {name: value for name, value in vars(self).items() if getattr(value, "ndim", 0) == 4}
        return replace(self, **{name: image.flip(3) for name, image in images.items()})


class Batches:
    """Draws from the packs in `folder`. Wearers whom the table of `lenses` omits have clear ones."""

    def __init__(self, folder: Path, device: torch.device, lenses: Mapping[str, str] | None = None) -> None:
        def images(pack: str, name: str, size: tuple[int, int], channels: int = 3) -> Tensor:
            stored = torch.from_numpy(read_images(folder / pack, name, size)[..., :channels])
            return stored.to(device).permute(0, 3, 1, 2).contiguous()

        def array(pack: str, name: str) -> Tensor:
            return torch.from_numpy(read_array(folder / pack, name)).to(device)

        self.device = device
        self._tiles, self._masks = (
            images(packs.FACES, "tiles", TILE_SIZE),
            images(packs.MASKS, "masks", MASK_SIZE),
        )
        if len(self._tiles) != len(self._masks):
            raise InputError(
                folder / packs.MASKS, "it labels other faces", "Remove it, and it is made again."
            )
        self._points = torch.cat([array(packs.FACES, "pupils"), array(packs.FACES, "ears")], dim=1)
        self._points *= torch.tensor(_HALF_TILE, dtype=torch.float32, device=device)
        planes = [images(packs.PAIRS, name, TILE_SIZE, 1) for name in ("solid", "lenses", "sides")]
        self._pairs = torch.cat([images(packs.PAIRS, "added", TILE_SIZE), *planes], dim=1)
        hand_size = (packs.HAND_PX,) * 2
        self._hands = torch.cat(
            [
                images(packs.OCCLUDERS, "hands", hand_size),
                images(packs.OCCLUDERS, "hand_masks", hand_size, 1),
            ],
            dim=1,
        )
        self._textures = images(packs.OCCLUDERS, "textures", (packs.TEXTURE_PX,) * 2, 1)

        # Each face wears pairs that were drawn in nearly its pose, or in the mirror image of it.
        facing, drawn = (array(pack, "rotations")[:, :, 2] for pack in (packs.FACES, packs.PAIRS))
        drawn = torch.cat([drawn, drawn * drawn.new_tensor([-1, 1, 1])])
        self._fitting = (facing @ drawn.T).topk(min(_NEAREST_POSES, len(drawn))).indices

        photos = [Path(path) for path in read_array(folder / packs.FACES, "paths")]
        stated = (lenses.get("/".join(photo.parts[-2:]), "clear") if lenses else "unsure" for photo in photos)
        self._darkness = torch.tensor([_DARKNESS[kind] for kind in stated], device=device)
        self._weights = _weights(photos, array(packs.FACES, "places")[:, 2]) * (1 + (self._darkness > 0))
        self._stated = array(packs.FACES, "wears")
        self._bare, self._wearing = self._stated == 0, self._stated == 1
        if not (self._bare.any() and self._wearing.any()):
            remedy = "Name some of each with --wearers, and remove this file."
            raise InputError(
                folder / packs.FACES, "it lacks faces known to be bare, or known wearers", remedy
            )

    @property
    def face_count(self) -> int:
        return len(self._tiles)

    def plain_bands(self, faces: slice) -> Tensor:
        tiles = self._tiles[faces] / 255
        dice = Dice(len(tiles), self.device)
        bands = sample(tiles, dice.x.expand(len(tiles), -1, -1, -1) / _HALF_TILE[0], dice.y / _HALF_TILE[1])
        return normalised(bands, *statistics(bands))

    def sort(self, wearing: Tensor) -> tuple[int, int]:
        """Takes in the unlabelled faces that the network is sure of, and drops labels that it contradicts.

        `wearing` is its chance that each face wears glasses. Returns how many are now bare, and wearers.
        """
        unknown = self._stated == packs.UNKNOWN
        bare = (self._stated == 0) & (wearing < 0.6) | unknown & (wearing < 0.25)
        wearers = (self._stated == 1) & (wearing > 0.05) | unknown & (wearing > 0.9)
        if bare.any() and wearers.any():
            self._bare, self._wearing = bare, wearers
        return int(self._bare.sum()), int(self._wearing.sum())

    def draw(self, made: int, real: int) -> Batch:
        dice = Dice(made + real, self.device)
        faces = torch.cat(
            [
                torch.multinomial(self._weights * among, count, True)
                for among, count in ((self._bare, made), (self._wearing, real))
            ]
        )
        x, y, points = self._view(faces, dice)
        bare = sample(self._tiles[faces] / 255, x / _HALF_TILE[0], y / _HALF_TILE[1])
        labels = self._masks[faces] / 255
        doubted = (labels[:, 1:] > _DOUBTED_BETWEEN[0]) & (labels[:, 1:] < _DOUBTED_BETWEEN[1])
        labels = sample(
            torch.cat([labels[:, :1], labels[:, 1:] * ~doubted, doubted], dim=1),
            x / _HALF_TILE[0],
            y / _HALF_TILE[1],
        )
        hair, ears, worn, ears_doubted, worn_doubted = labels.split(1, dim=1)
        bare, face = _with_other_skin(bare, hair, points, dice)

        is_made = (torch.arange(dice.count, device=self.device) < made).view(-1, 1, 1, 1)
        hat = _cover(bare, slice(2, made, 10), face, partial(covering.headwear, self._textures))

        wears, pushed_up = dice.chance(0.85) * is_made, dice.chance(0.03)
        dark = dice.chance(0.12)
        under = torch.maximum(hat, edge(hair - 0.6, 0.4) * _long_hair(hair, face, dice))
        pair = self._pair(faces, x, y + pushed_up * dice.between(42, 62), wears, under, dice)
        bands = wear(bare, pair, face, dark, self._textures, dice)
        bare, wears = bare.lerp(bands, pushed_up), wears * (1 - pushed_up)

        both = torch.cat([bands, bare], dim=1)
        held = _cover(both, slice(1, None, 12), face, partial(covering.held_object, self._textures))
        held = held.maximum(_cover(both, slice(0, None, 4), face, partial(covering.hand, self._hands)))
        sockets = _ellipses(face.pupils, 25, 14, dice).amax(dim=1, keepdim=True) * (1 - held)
        both, noise = photographed(relit(both, sockets, dice), dice)
        shown, uncovered = wears * (1 - held), (1 - held) * (1 - hat)
        masks = [
            pair.lenses * shown,
            hair * uncovered,
            ears * uncovered,
            torch.maximum(worn, hat) * (1 - held),
            held,
        ]
        sure = torch.ones_like(held)
        # An ear that was not found may reach past the place where it was sought.
        ears_known = (1 - ears_doubted * uncovered) * (1 - 0.7 * ears_doubted.amax(dim=(2, 3), keepdim=True))
        known = [sure * is_made, sure, ears_known, 1 - worn_doubted * uncovered, sure]
        bands, bare = both[:, :3] + noise, both[:, 3:] + noise
        mean, contrast = statistics(bands)
        rims = (grow(edge(pair.solid - 0.14, 0.12), 1) * shown)[:made]
        cells = functional.avg_pool2d(rims + masks[0][:made], _ZONE_CELL).mul(4).clamp(max=1)
        return Batch(
            made=made,
            bands=normalised(bands, mean, contrast),
            bare=normalised(bare, mean, contrast)[:made],
            noise=(noise / contrast)[:made],
            kinds=(wears * (1 + dark)).flatten()[:made].long(),
            darkness=self._darkness[faces[made:]],
            rims=rims,
            zone=functional.interpolate(grow(cells, 1), scale_factor=_ZONE_CELL),
            masks=functional.avg_pool2d(torch.cat(masks, dim=1), 2),
            known=functional.avg_pool2d(torch.cat(known, dim=1), 2),
            eyes=_ellipses(face.pupils, 11, 4, dice).amax(dim=1, keepdim=True),
        )

    def _view(self, faces: Tensor, dice: Dice) -> tuple[Tensor, Tensor, Tensor]:
        """Where each pixel lies in the tile, as a tracker might miss; and the pupils and ears in the band."""
        x, y, angle, zoom = dice.normal(2.5), dice.normal(2.5), dice.normal(0.035), dice.normal(0.045).exp()
        mirror = dice.chance(0.5) * 2 - 1
        wide = zoom * mirror * dice.normal(0.025).exp()
        across, down = dice.turned(x, y, angle)
        points = self._points[faces][..., None, None]
        u, v = points[:, :, 0] / wide, points[:, :, 1] / zoom
        points = torch.stack(
            [x + u * angle.cos() - v * angle.sin(), y + u * angle.sin() + v * angle.cos()], dim=2
        )
        swapped = points.unflatten(1, (2, 2)).flip(2).flatten(1, 2)
        return across * wide, down * zoom, torch.where(mirror[:, None] < 0, swapped, points)

    def _pair(
        self, faces: Tensor, x: Tensor, y: Tensor, wears: Tensor, under: Tensor, dice: Dice
    ) -> PairLayers:
        """A pair for each face, a little out of place. Its sides are hidden where `under` is 1."""
        chosen = self._fitting[faces, dice.pick(self._fitting[0])]
        mirror = torch.where(chosen < len(self._pairs), 1, -1).view(-1, 1, 1, 1)
        oversize = dice.chance(0.12) * dice.between(0.05, 0.25)
        x = x * (dice.normal(0.035) - oversize).exp() + dice.normal(1)
        y = (y + 6) * (dice.normal(0.07) - 1.2 * oversize).exp() - 6
        y = y + x * dice.normal(0.02) + dice.normal(1.5)
        layers = sample(
            self._pairs[chosen % len(self._pairs)] / 255,
            x * mirror / _HALF_TILE[0],
            y / _HALF_TILE[1],
            "zeros",
        )
        # The floor takes away the ripples of compression.
        solid, lenses, sides = ((layers[:, 3:] - 0.04) / 0.92).clamp(0, 1).split(1, dim=1)
        shown = wears * (1 - under * grow(sides, 1) * (1 - lenses))
        return PairLayers(layers[:, :3] * (solid * 6).clamp(max=1) * shown, solid * shown, lenses * wears)


def _cover(
    images: Tensor, which: slice, face: FacePoints, make: Callable[[FacePoints, Dice], tuple[Tensor, Tensor]]
) -> Tensor:
    """Lays what `make` gives over some of the images, in place. Returns its mask, for all of them."""
    masks = torch.zeros_like(images[:, :1])
    dice = Dice(len(images[which]), images.device)
    colours, masks[which] = make(FacePoints(face.pupils[which], face.ears[which], face.skin[which]), dice)
    images[which] = covering.laid_over(images[which], colours, masks[which], dice)
    return masks


def _with_other_skin(faces: Tensor, hair: Tensor, points: Tensor, dice: Dice) -> tuple[Tensor, FacePoints]:
    """Darkens the skin of some faces, and not their eyes' whites or the room, since the sets lean pale."""
    cheeks = _ellipses(points[:, :2].mean(dim=1, keepdim=True), 30, 10, dice, below=24) + 1e-6
    skin = (faces * cheeks).sum(dim=(2, 3), keepdim=True) / cheeks.sum(dim=(2, 3), keepdim=True) + 0.02
    off_hue = ((faces + 0.02) / (grey(faces) + 0.02) - skin / grey(skin)).abs().sum(dim=1, keepdim=True)
    alike = torch.maximum(edge(0.45 - off_hue, 0.6), hair)
    tone = (-dice.chance(0.25) * dice.between(0.2, 0.95) * (1 + dice.normal(0.08, 3))).exp()
    return faces.lerp(faces * tone, alike), FacePoints(points[:, :2], points[:, 2:], skin * tone)


def _weights(photos: Sequence[Path], widths: Tensor) -> Tensor:
    """How often each face is drawn: more if it is sharp, and less if its folder or its person has many."""
    people = [(photo.parent, person_in(photo)) for photo in photos]
    of_folder, of_person = Counter(photo.parent for photo in photos), Counter(people)
    rarity = [of_folder[person[0]] ** -0.5 * of_person[person] ** -0.25 for person in people]
    return widths.clamp(max=TILE_SIZE[0]) * widths.new_tensor(rarity)


def _long_hair(hair: Tensor, face: FacePoints, dice: Dice) -> Tensor:
    """1 for most faces with hair over an ear."""
    ears = _ellipses(face.ears, 10, 20, dice)
    covered = (hair * ears).sum(dim=(2, 3), keepdim=True) / (ears.sum(dim=(2, 3), keepdim=True) + 1)
    return (covered.amax(dim=1, keepdim=True) > 0.7) * dice.chance(0.85)


def _ellipses(centres: Tensor, width: float, height: float, dice: Dice, below: float = 0.0) -> Tensor:
    """A plane for each of (n, k, 2, 1, 1) centres."""
    across, down = (dice.x - centres[:, :, 0]) / width, (dice.y - centres[:, :, 1] - below) / height
    return edge(1 - across.square() - down.square(), 0.5)
