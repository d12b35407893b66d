"""How much of a new pair is drawn over hands and long hair, and the hair mask beside MediaPipe's.

The peer is the same renderer with no covering, which is how the first release drew.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np

from erasing import photos_of
from erasing_video import frames_of
from measuring import Row, data_folder, print_rows
from tryon.glasses.catalogue.entries import find_glasses
from tryon.glasses.look import Look
from tryon.media.photo import read_photo
from tryon.parsing.band import ear_centres
from tryon.pipeline import AnalysedFrame, Pipeline
from tryon.render.context import offscreen_context
from tryon_training.parser.occluders import keyed_hand
from tryon_training.parser.teachers import HairSegmenter

HANDS = {
    "videos/hand_over_face.mp4": {
        108: "416,172 425,183 423,196 436,198 436,219 418,258 402,290 336,290 347,258 368,224 390,196",
        124: "425,176 436,187 445,202 441,235 421,269 409,290 347,290 360,252 381,219 404,196",
        140: "412,168 424,180 421,224 407,290 350,290 360,241 374,202 395,183",
    },
    "videos_hard/hand_across_eyes_far.mkv": {
        19: "248,88 262,89 265,102 264,116 257,119 248,122 242,133 226,138 227,105 234,93",
        21: "243,87 262,88 266,100 265,114 252,117 243,124 232,136 226,133 227,102 233,90",
        23: "236,93 258,91 265,99 267,113 255,117 250,130 241,143 226,143 227,108",
        25: "250,96 258,104 271,106 276,122 272,130 256,139 231,144 233,124",
    },
}
"""The hand's outline in some frames; model-labelled. The first clip is one for tuning."""
PAIR = "Thick square"
DRAWN_LEVELS = 20
FASSEG_HAIR = (0, 0, 127)


def drawn(pipeline: Pipeline, frame: AnalysedFrame, look: Look) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the pixels that the pair changes: with covering, and without."""
    bare = {face: replace(parse, over_front=None, over_sides=None) for face, parse in frame.parses.items()}
    covered, plain = (
        cv2.absdiff(pipeline.draw(version, look), frame.frame.pixels).max(axis=2) > DRAWN_LEVELS
        for version in (frame, replace(frame, parses=bare))
    )
    return covered & plain, plain


def counts(masks: tuple[np.ndarray, np.ndarray], *regions: np.ndarray) -> np.ndarray:
    """(regions, 2): the pixels drawn in each, with covering and without."""
    return np.array([[np.count_nonzero(mask & region) for mask in masks] for region in regions])


def hand_row(what: str, counted: Sequence[np.ndarray]) -> Row:
    over, kept = np.divide(*np.sum(counted, axis=0).T)
    ours = f"{over:.1%}; {kept:.1%} ({len(counted)} pictures)"
    return Row(
        f"Drawn over a hand; kept elsewhere: {what}",
        ours,
        "100%",
        "≤ 15%; ≥ 90%",
        over <= 0.15 and kept >= 0.9,
    )


def real_hand_rows(pipeline: Pipeline, look: Look) -> Iterator[Row]:
    for name, outlines in HANDS.items():
        counted = []
        pipeline.reset()
        for index, frame in enumerate(map(pipeline.analyse, frames_of(name, max(outlines) + 1))):
            if index in outlines and frame.faces:
                outline = np.array([point.split(",") for point in outlines[index].split()], np.int32)
                hand = cv2.fillPoly(np.zeros(frame.raw.pixels.shape[:2], np.uint8), [outline], 1) > 0
                counted.append(counts(drawn(pipeline, frame, look), hand, ~hand))
        yield hand_row(name, counted)


def pasted_hand_row(pipeline: Pipeline, look: Look) -> Row:
    """Held-out hands on held-out faces, in each face's mean colour, with no shadow to give them away."""
    rng, counted = np.random.default_rng(0), []
    hands = [*photos_of("hands/11k"), *photos_of("hands/massey")]
    for photo, source in zip(photos_of("faces/london")[::3], hands, strict=False):
        frame, keyed = pipeline.analyse(read_photo(photo)), keyed_hand(read_photo(source).pixels)
        if not (frame.faces and keyed):
            continue
        (colours, mask), pixels, band = keyed, frame.raw.pixels, frame.parses[frame.faces[0].id].band
        x, y = frame.faces[0].pupils[rng.integers(2)]
        skin = cv2.getRectSubPix(pixels, (9, 9), (x, y + 0.13 * band.width)).mean(axis=(0, 1))
        colours = (colours * skin / cv2.mean(colours, mask)[:3]).clip(0, 255)
        finger = np.array([0.5, 0.2]) * len(mask)
        place = cv2.getRotationMatrix2D(finger, rng.uniform(-50, 50), 0.9 * band.width / len(mask))
        place[:, 2] += (x, y) - finger
        colours, hand = (cv2.warpAffine(image, place, pixels.shape[1::-1]) for image in (colours, mask / 255))
        raw = replace(frame.raw, pixels=(pixels + hand[..., None] * (colours - pixels)).astype(np.uint8))
        # The pose is the uncovered face's, as it would be in a video.
        tracked = replace(frame, frame=raw)
        frame = pipeline.clean(tracked, pipeline.parser.parse(tracked), frame.clip)
        counted.append(counts(drawn(pipeline, frame, look), hand > 0.5, hand == 0))
    return hand_row("pasted hands (synthetic)", counted)


def hair_rows(pipeline: Pipeline, look: Look, segmenter: HairSegmenter) -> Iterator[Row]:
    """MediaPipe says where the hair is, and whether it covers the nearer ear."""
    long, short, whole = [], [], []
    for photo in [
        *photos_of("faces/london")[::2],
        *photos_of("faces/congress"),
        *photos_of("faces/mtfl")[::2],
    ]:
        frame = pipeline.analyse(read_photo(photo))
        if len(frame.faces) != 1 or not (
            layer := pipeline.renderer.layer(frame, face := frame.faces[0], look)
        ):
            continue
        hair, span = segmenter.hair(frame.raw.pixels) > 0.5, frame.parses[face.id].band.width * 63 / 216
        sides = np.zeros_like(hair)
        sides[layer[0].slices] = layer[1].sides > 128
        nearer = int(face.pose.rotation[0, 2] < 0)
        sides &= (np.arange(hair.shape[1]) > face.pupils[:, 0].mean()) == nearer
        size = round(0.25 * span), round(0.5 * span)
        on_ear = cv2.getRectSubPix(
            hair.astype(np.float32), size, ear_centres(face, frame.camera)[nearer]
        ).mean()
        if not 0.4 < on_ear < 0.85:
            counted = counts(drawn(pipeline, frame, look), sides & hair, sides & ~hair)
            (long if on_ear > 0.5 else short).append(counted)
            if on_ear > 0.5 and photo.parent.name != "mtfl":
                whole.append(counted)
    (over, kept), (on_short, on_skin) = (np.divide(*np.sum(counted, axis=0).T) for counted in (long, short))
    ours = f"{over:.1%}; {kept:.1%} ({len(long)} photos)"
    yield Row(
        "Side drawn over hair that covers the ear; kept on skin",
        ours,
        "100%",
        "≤ 25%; ≥ 90%",
        over <= 0.25 and kept >= 0.9,
    )
    # On a tight crop, MediaPipe often takes a bare ear and temple for hair.
    ours = "{:.1%}; {:.1%}".format(*np.divide(*np.sum(whole, axis=0).T)) + f" ({len(whole)} photos)"
    yield Row("… of those, the whole portraits, without MTFL's tight crops", ours, "100%", "", None)
    ours = f"{on_short:.1%}; {on_skin:.1%} ({len(short)} photos)"
    yield Row("With a bare ear, side kept on hair; kept on skin", ours, "100%", "", None)


def fasseg_row(pipeline: Pipeline, segmenter: HairSegmenter) -> Row:
    """In the band, outside the outer corners of the brows, which FASSEG marks as hair too."""
    overlaps = np.zeros((2, 2))
    photos = sorted((data_folder() / "faces/fasseg").glob("*.jpg"))
    for photo in photos:
        frame = pipeline.analyse(read_photo(photo))
        true = (cv2.imread(str(photo.with_name(f"{photo.stem}_parts.png"))) == FASSEG_HAIR).all(axis=2)
        if not frame.faces:
            continue
        parse, (right, left), whole = (
            frame.parses[frame.faces[0].id],
            frame.faces[0].pupils,
            (0, 0, *true.shape[::-1]),
        )
        beside = np.abs(np.arange(true.shape[1]) - (right[0] + left[0]) / 2) > 0.95 * (left[0] - right[0])
        zone = beside & (parse.band.spread(np.full_like(parse.hair, 255), *whole) == 255)
        found = parse.band.spread(parse.hair, *whole) > 127, segmenter.hair(frame.raw.pixels) > 0.5
        overlaps += [[(mask & true & zone).sum(), ((mask | true) & zone).sum()] for mask in found]
    ours, peer = np.divide(*overlaps.T)
    return Row(
        f"Hair IoU beside the face, {len(photos)} FASSEG photos",
        f"{ours:.3f}",
        f"hair segmenter {peer:.3f}",
        "within 0.05",
        ours >= peer - 0.05,
    )


def rows() -> Iterator[Row]:
    look = Look(find_glasses(PAIR))
    with (
        offscreen_context(),
        Pipeline() as pipeline,
        closing(HairSegmenter(data_folder() / "peers/hair_segmenter.tflite")) as segmenter,
    ):
        yield from real_hand_rows(pipeline, look)
        yield pasted_hand_row(pipeline, look)
        yield from hair_rows(pipeline, look, segmenter)
        yield fasseg_row(pipeline, segmenter)


if __name__ == "__main__":
    print_rows(rows())
