"""Puts a rendered pair on each face, with the colours, shadows, glare and refraction of real ones."""

from dataclasses import dataclass

import torch
from torch import Tensor

from tryon_training.parser.imaging import HEIGHT, WIDTH, Dice, blur, edge, grey, sample


@dataclass(frozen=True, eq=False)
class PairLayers:
    """A pair as it lies in each band."""

    added: Tensor
    solid: Tensor
    """How much of each pixel the frame blocks."""
    lenses: Tensor


@dataclass(frozen=True, eq=False)
class FacePoints:
    """What is known of the face in each band."""

    pupils: Tensor
    ears: Tensor
    """(n, 2, 2, 1, 1): x and y of the one to the left in the picture, and then of the other."""
    skin: Tensor
    """The mean colour of the nose and cheeks."""


def wear(
    faces: Tensor, pair: PairLayers, face: FacePoints, dark: Tensor, textures: Tensor, dice: Dice
) -> Tensor:
    """The faces with the pair on. Where `dark` is 1, its lenses are those of sunglasses."""
    light = grey(face.skin) * dice.between(1.0, 1.9) + dice.between(0, 0.15)
    to_right = dice.x > face.pupils[:, :, :1].mean(dim=1)
    pupil = torch.where(to_right, face.pupils[:, 1], face.pupils[:, 0])
    across, down = dice.x - pupil[:, :1], dice.y - pupil[:, 1:]

    behind = faces.lerp(_refracted(faces, across, to_right, dice), pair.lenses) * _shade(pair, dark, dice)
    seen = behind * _tint(down, dark, dice)
    seen = seen + _glare(across, down, pair.lenses, dark, textures, dice) * (1 - seen).clamp(min=0)
    behind = behind.lerp(seen, pair.lenses)

    # Thin and clear rims come and go along their length.
    strength = 1 - dice.chance(0.35) * (dice.between(0, 0.5) + 0.25 * dice.clouds(12)).clamp(0, 0.8)
    frame = torch.cat([_recoloured(pair, light, dice), pair.solid], dim=1) * strength
    frame = blur(frame, 0.2 + 0.9 * dice.between(0, 1) ** 1.5)
    return behind * (1 - frame[:, 3:]) + frame[:, :3]


def _refracted(faces: Tensor, across: Tensor, to_right: Tensor, dice: Dice) -> Tensor:
    """A strong lens moves the edge of the face. The eye stays, since erasing must keep its pixels."""
    outwards = to_right * 2.0 - 1
    power = dice.chance(0.5) * dice.between(-2, 7)
    shift = outwards * power * ((across * outwards - 13) / 9).clamp(0, 1)
    return sample(faces, (dice.x + shift) * (2 / WIDTH), dice.y * (2 / HEIGHT))


def _shade(pair: PairLayers, dark: Tensor, dice: Dice) -> Tensor:
    """The frame's shadow, the dimness close under it, and light that the lenses gather on the cheeks."""
    right, down = dice.normal(2.5), dice.between(-1, 4) + dice.chance(0.4) * dice.between(0, 7)
    lenses = pair.lenses * (dice.normal(0.12) + 0.7 * dark)
    cast = blur(pair.solid + lenses, 0.6 + 3 * dice.between(0, 1) ** 2, right, down)
    near = blur(pair.solid, dice.between(1.5, 4), 0.0, 1.0)
    shade = (cast * dice.chance(0.8) * dice.between(0.05, 0.6) + near * dice.between(0, 0.4)).clamp(max=0.7)
    return 1 - shade * (1 + 0.25 * dice.clouds(24)) * (1 + dice.normal(0.08, 3))


def _tint(down: Tensor, dark: Tensor, dice: Dice) -> Tensor:
    """What the lenses pass, in levels rather than in light."""
    faint = dice.chance(0.15)
    clear = dice.between(0.9, 1.03) - faint * dice.between(0, 0.25) + dice.normal(0.015, 3) * (1 + 6 * faint)
    graded = dice.chance(0.4) * dice.between(0, 0.3) * (down / 20).clamp(-0.5, 1)
    return clear.lerp(((dice.between(0.04, 0.5) + graded) * dice.normal(0.2, 3).exp()).clamp(0.02, 0.8), dark)


def _glare(
    across: Tensor, down: Tensor, lenses: Tensor, dark: Tensor, textures: Tensor, dice: Dice
) -> Tensor:
    """Haze, a screen or window, lamps, the room, and the rings at a thick lens's edge."""
    coating = torch.ones_like(dark).lerp(
        _coating(dice), dice.chance(0.65) * dice.between(0.3, 1.2).clamp(max=1)
    )
    uneven = (1 + 0.5 * dice.clouds(24)).clamp(min=0)
    haze = dice.chance(0.5) * 0.22 * dice.between(0, 1) ** 2
    room = dice.texture(textures)
    mirror = dark * dice.chance(0.35)
    glare = haze + room.square() * (dice.chance(0.2) * dice.between(0, 0.4) + mirror * dice.between(0.4, 1.2))
    # The two lenses face slightly apart, so a reflection lies in a different place in each.
    apart = (dice.x - across).sign() * dice.normal(4)
    for share, largest, brightest in ((0.4, 13, 0.7), (0.3, 5, 1.1), (0.3, 2.5, 1.3)):
        x, y = across - dice.normal(10) - apart, down - dice.normal(9)
        x, y = x + y * dice.normal(0.25), y + x * dice.normal(0.2)
        width, height = dice.between(0.8, largest), dice.between(0.6, 0.8 * largest)
        inside = 1 - ((x / width).square().square() + (y / height).square().square()).sqrt().sqrt()
        shape = edge(inside * height, dice.between(0.7, 3.5)) * (1 - dice.between(0, 0.7) * room)
        glare = glare + shape * dice.chance(share) * dice.between(0.15, brightest)
    rings = (1 - blur(lenses, dice.between(1, 2.5), dice.normal(1), dice.normal(1))) * dice.chance(0.35)
    return ((glare * coating + rings * dice.between(0, 0.6)) * uneven).clamp(
        max=0.95
    ) + mirror * 0.3 * dice.colour()


def _coating(dice: Dice) -> Tensor:
    """The colour that a lens reflects: most often a blue, a green or a violet."""
    colour = dice.between(0, 1, 3) ** 1.5 + 0.02
    colour[:, 2] *= 0.6
    return colour / colour.amax(dim=1, keepdim=True)


def _recoloured(pair: PairLayers, light: Tensor, dice: Dice) -> Tensor:
    """What the frame adds to the picture: its rendered colours, or plain, mottled or two-tone ones."""
    mottle = edge(dice.clouds(4), dice.between(0.5, 3)) * dice.chance(0.3)
    lower = edge(dice.y - dice.normal(8), dice.between(1, 20)) * dice.chance(0.2)
    dye = dice.colour().lerp(dice.between(0, 1, 3) ** 2.5, dice.chance(0.4))
    paint = dye.lerp(dice.colour(), torch.maximum(mottle, lower)) * pair.solid
    painted = dice.chance(0.42)
    own = pair.added * dice.normal(0.1, 3).exp() * dice.between(0.4, 1.25)
    colours = own.lerp(paint * (1 + 0.15 * dice.clouds(8)) + 0.3 * grey(own), painted) * light
    glints = edge(dice.clouds(3) + dice.clouds(12) - dice.between(1.2, 3.5), 1.0) * dice.chance(0.6)
    return colours.lerp(pair.solid, glints * dice.between(0.2, 1))
