"""Light, softness and grain, estimated from pictures in which they are known."""

import weakref
from dataclasses import replace

import cv2
import numpy as np
import pytest

import portrait
from plain_glasses import DARK, PALE, face_at, lit_face, scene
from tryon.geometry.colour import LUMINANCE, TO_LINEAR, to_srgb
from tryon.locations import DEMO_PORTRAIT
from tryon.media.frame import Frame
from tryon.pipeline import Pipeline
from tryon.render.estimate.lighting import estimate_light
from tryon.render.estimate.scene import SceneEstimator
from tryon.render.estimate.sensor import estimate_sensor, measure_colour, measure_patch, pixels_per_mm


def light_of(tracked):
    return estimate_light(tracked.frame.pixels, tracked.camera, tracked.faces[0])


@pytest.mark.parametrize("skin", [PALE, DARK], ids=["pale", "dark"])
@pytest.mark.parametrize("level", [0.1, 0.9])
def test_brightness_follows_the_light_and_not_the_skin(skin, level):
    assert light_of(lit_face(skin, light=[level] * 3)).colour @ LUMINANCE == pytest.approx(level, rel=0.15)


@pytest.mark.parametrize("skin", [PALE, DARK], ids=["pale", "dark"])
def test_colour_follows_the_light_and_not_the_skin(skin):
    def warmth(light):
        red, _, blue = light_of(lit_face(skin, light=light)).colour
        return red / blue

    assert warmth((0.8, 0.8, 0.8)) == pytest.approx(1, abs=0.1)
    assert warmth((0.8, 0.6, 0.35)) > 1.6
    assert warmth((0.5, 0.65, 0.9)) < 0.75


@pytest.mark.parametrize("yaw", [-30, 0, 30])
@pytest.mark.parametrize("side", [-1, 1])
def test_the_main_light_is_found_on_its_side(side, yaw):
    assert side * light_of(lit_face(towards=(side, 0.3, 0.6), yaw=yaw)).direction[0] > 0.3


def test_light_from_one_side_is_harder_than_light_from_the_front():
    assert light_of(lit_face(towards=(1, 0, 0.3))).share > light_of(lit_face()).share + 0.1


def test_a_sharp_shadow_across_the_cheeks_means_hard_light():
    def hardness(blur):
        tracked, stripes = lit_face(), np.tile(np.repeat(np.float32([1, 0.2]), 24), (360, 10))
        shaded = TO_LINEAR[tracked.frame.pixels] * cv2.GaussianBlur(stripes, (0, 0), blur)[..., None]
        return light_of(scene(*tracked.faces, pixels=to_srgb(shaded))).hardness

    assert hardness(0.5) > 0.8 and hardness(14) < 0.3 and light_of(lit_face()).hardness < 0.1


@pytest.mark.parametrize("tint", [(1, 1, 1), (0.75, 0.95, 1.15)], ids=["grey", "sepia"])
def test_a_monochrome_picture_is_told_from_a_dull_one(tint):
    colour = cv2.imread(str(DEMO_PORTRAIT))
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)[..., None] * 0.85
    colourfulness, found = measure_colour(np.uint8(grey * tint))
    assert colourfulness == 0 and found[::-1] / found[1] == pytest.approx(np.divide(tint, tint[1]), abs=0.02)
    assert measure_colour(np.uint8(0.85 * grey + 0.15 * colour))[0] == 1


def test_a_small_colour_face_before_a_grey_wall_is_not_monochrome():
    wall = np.repeat(np.tile(np.linspace(60, 220, 2400, dtype=np.uint8), (1800, 1))[..., None], 3, axis=2)
    wall[860:940, 1160:1240] = cv2.resize(cv2.imread(str(DEMO_PORTRAIT))[50:190, 150:300], (80, 80))
    tracked = scene(face_at((0, 0, -2000)), pixels=wall)
    assert estimate_sensor(wall, tracked.camera, tracked.faces[0]).colourfulness == 1


@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_picture_gives_a_usable_light(level):
    light = light_of(scene(face_at(), pixels=np.full((360, 480, 3), level, np.uint8)))
    assert np.isfinite([*light.colour, *light.direction, light.share, *light.skin, *light.black]).all()


def test_haze_lifts_the_black():
    pixels = lit_face().frame.pixels
    hazy = scene(*lit_face().faces, pixels=to_srgb(0.8 * TO_LINEAR[pixels] + 0.03))
    assert light_of(hazy).black.min() > light_of(lit_face()).black.max() + 0.012


def test_black_takes_the_colour_of_a_picture_whose_darks_are_teal():
    graded = to_srgb(0.8 * TO_LINEAR[lit_face().frame.pixels] + (0.016, 0.014, 0.0))
    red, green, blue = light_of(scene(*lit_face().faces, pixels=graded)).black
    assert green > 2 * red and green == pytest.approx(blue, rel=0.2)


@pytest.mark.parametrize("blur", [0.8, 1.3, 2.0])
@pytest.mark.parametrize("noise", [0, 2])
def test_softness_of_a_known_edge(blur, noise):
    edge = cv2.GaussianBlur(np.tile(np.repeat([40.0, 200.0], 30), (40, 1)), (0, 0), blur)
    edge += np.random.default_rng(0).normal(0, noise, edge.shape)
    assert measure_patch(edge.astype(np.uint8)).softness_px == pytest.approx(blur, rel=0.25)


@pytest.mark.parametrize("blur_mm", [1.0, 1.6])
def test_a_blurred_photo_gets_a_blurred_pair_whatever_erasing_left(blur_mm):
    sharp = Pipeline().analyse(Frame(portrait.moved(scale=3)[0], still=True))
    scale = pixels_per_mm(sharp.camera, sharp.faces[0])
    raw = replace(sharp.raw, pixels=cv2.GaussianBlur(sharp.raw.pixels, (0, 0), blur_mm * scale))
    before, after = (
        SceneEstimator().follow(frame, sharp.faces[0]).sensor.softness_px / scale
        for frame in (sharp, replace(sharp, raw=raw))
    )
    assert after == pytest.approx(np.hypot(before, blur_mm), rel=0.25)


@pytest.mark.parametrize("noise", [2, 4, 10])
def test_grain_is_measured_despite_edges(noise):
    picture = cv2.circle(np.full((60, 80), 170.0), (40, 30), 14, 50, -1)
    picture += np.random.default_rng(0).normal(0, noise, picture.shape)
    assert measure_patch(np.rint(picture).astype(np.uint8)).grain == pytest.approx(noise, rel=0.2)


def followed(follower, pixels, times, identity=0):
    face = face_at((0, 30, -600), identity=identity)
    frames = (scene(face, pixels=pixels, still=False, time=time) for time in times)
    return [follower.follow(tracked, face).light.colour[1] for tracked in frames]


@pytest.fixture(scope="module")
def bright_and_dim():
    return [lit_face(light=[level] * 3).frame.pixels for level in (0.9, 0.1)]


def test_a_sudden_change_is_followed_smoothly_at_any_frame_rate(bright_and_dim):
    bright, dim = bright_and_dim
    after_a_second = []
    for rate in (10, 60):
        follower = SceneEstimator()
        levels = followed(follower, bright, [0]) + followed(follower, dim, np.arange(1, rate + 1) / rate)
        assert np.abs(np.diff(levels)).max() < 2.5 / rate
        after_a_second.append(levels[-1])
    assert after_a_second == pytest.approx([0.16, 0.16], abs=0.04)


@pytest.mark.parametrize("how", ["reset", "rewind", "absence", "another face"])
def test_earlier_light_is_forgotten(bright_and_dim, how):
    bright, dim = bright_and_dim
    follower = SceneEstimator()
    followed(follower, bright, [5.0])
    if how == "reset":
        follower.reset()
    time = {"rewind": 0.0, "absence": 9.0}.get(how, 5.03)
    assert followed(follower, dim, [time], identity=how == "another face")[0] < 0.12


def test_photos_are_not_kept_once_the_next_is_drawn():
    estimator, kept = SceneEstimator(), []
    for identity in range(3):
        tracked = scene(face_at(identity=identity))
        estimator.follow(tracked, tracked.faces[0])
        kept.append(weakref.ref(tracked.frame.pixels))
    assert [each() is None for each in kept] == [True, True, False]
