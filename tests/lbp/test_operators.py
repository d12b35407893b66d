import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.ndimage import map_coordinates
from skimage.feature import local_binary_pattern

from portrait import PIXELS
from tryon.lbp.operators import (
    basic_lbp,
    centre_symmetric_lbp,
    circular_lbp,
    local_variance,
    multivariate_lbp,
    uniform_lbp,
)
from tryon.lbp.uniform import uniform_bin_count, uniform_bins

COLOUR = PIXELS[60:190, 160:280]
GREY = COLOUR[..., 1]
CIRCLES = [(4, 1), (8, 1), (8, 1.5), (8, 2), (12, 2.5), (16, 2), (16, 4), (24, 3), (31, 4)]
GREY_OPERATORS = [basic_lbp, circular_lbp, uniform_lbp, centre_symmetric_lbp, local_variance]
pictures = arrays(np.uint8, st.tuples(st.integers(3, 12), st.integers(3, 12)))


def picture(*rows):
    return np.array(rows, np.uint8)


def inner(values, radius):
    reach = math.ceil(radius)
    return values[reach:-reach, reach:-reach]


def neighbours(grey, points, radius):
    """(points, height, width), interpolated by SciPy."""
    y, x = np.indices(grey.shape)
    angles = 2 * np.pi * np.arange(points) / points
    places = ([y - radius * np.sin(angle), x + radius * np.cos(angle)] for angle in angles)
    return np.array([map_coordinates(grey, at, float, order=1, mode="nearest") for at in places])


def without_ties(grey, points, radius):
    """scikit-image leaves it to rounding where an interpolated neighbour equals the centre."""
    return inner((abs(neighbours(grey, points, radius) - grey) > 0.005).all(axis=0), radius)


def test_the_3x3_code_on_a_tiny_case():
    # Clockwise from the top left: 6 5 2 1 7 8 9 7 against 6 is 1000 1111.
    assert basic_lbp(picture([6, 5, 2], [7, 6, 1], [9, 8, 7])).tolist() == [[0b10001111]]


@pytest.mark.parametrize(("points", "radius"), CIRCLES)
@pytest.mark.parametrize(("operator", "method"), [(circular_lbp, "default"), (uniform_lbp, "nri_uniform")])
def test_codes_are_scikit_images(operator, method, points, radius):
    theirs = inner(local_binary_pattern(GREY, points, radius, method), radius)
    compared = without_ties(GREY, points, radius)
    assert compared.mean() > 0.5
    assert np.array_equal(operator(GREY, points, radius)[compared], theirs[compared])


@pytest.mark.parametrize(("points", "radius"), CIRCLES)
def test_variance_is_scikit_images(points, radius):
    theirs = np.nan_to_num(inner(local_binary_pattern(GREY, points, radius, "var"), radius))
    np.testing.assert_allclose(local_variance(GREY, points, radius), theirs, rtol=1e-4, atol=0.01)


def test_variance_on_a_tiny_case():
    # 2, 4, 6 and 8 lie 3, 1, 1 and 3 from their mean.
    assert local_variance(picture([0, 4, 0], [6, 99, 2], [0, 8, 0]), 4).tolist() == [[5.0]]


@pytest.mark.parametrize("level", [0, 77, 255])
@pytest.mark.parametrize(("points", "radius"), [*CIRCLES, (32, 4)])
def test_a_flat_patch_ties_exactly(points, radius, level):
    flat = np.full((9, 9), level, np.uint8)
    assert (circular_lbp(flat, points, radius) == 2**points - 1).all()
    assert (uniform_lbp(flat, points, radius) == uniform_bin_count(points) - 2).all()
    assert not local_variance(flat, points, radius).any()


@pytest.mark.parametrize("points", [2, 4, 8, 11])
def test_each_uniform_code_has_a_bin_and_the_rest_share_the_last(points):
    words = [f"{code:0{points}b}" for code in range(2**points)]
    uniform = np.array([sum(word[i] != word[i - 1] for i in range(points)) <= 2 for word in words])
    bins, last = uniform_bins(np.arange(2**points), points), uniform_bin_count(points) - 1
    assert sorted(bins[uniform]) == list(range(last))
    assert (bins[~uniform] == last).all()


def test_cs_lbp_on_a_tiny_case():
    # Right less left is 3, and top less bottom is 2.
    cross = picture([0, 12, 0], [20, 99, 23], [0, 10, 0])
    assert [centre_symmetric_lbp(cross, 4, 1, t).item() for t in (0, 2, 2.55, 3, 3.5)] == [3, 3, 1, 1, 0]
    # The top right corner weighs a half in neighbour 1, and nothing in the others.
    assert centre_symmetric_lbp(picture([0, 0, 6], [0, 0, 0], [0, 0, 0])).item() == 0b0010
    assert centre_symmetric_lbp(picture([0, 0, 5], [0, 0, 0], [0, 0, 0])).item() == 0


@pytest.mark.parametrize(("points", "radius"), [(8, 1), (16, 2)])
def test_cs_lbp_follows_its_formula(points, radius):
    ring, half = neighbours(GREY, points, radius), points // 2
    expected = np.tensordot(2 ** np.arange(half), ring[:half] - ring[half:] >= 2.55, 1)
    assert np.array_equal(centre_symmetric_lbp(GREY, points, radius, padded=True), expected)


def test_mlbp_on_a_tiny_case():
    # Neighbours of 10, 20 and 30 reach one, one and two of the centres 5, 25 and 35.
    colour = np.tile(np.uint8([10, 20, 30]), (3, 3, 1))
    colour[1, 1] = 5, 25, 35
    assert multivariate_lbp(colour, 4).tolist() == [[4 * (1 + 1 + 2)]]
    assert multivariate_lbp(np.zeros((3, 3, 3), np.uint8)).tolist() == [[72]]


def test_mlbp_follows_its_formula():
    bands = np.moveaxis(COLOUR, 2, 0)
    expected = sum(
        (neighbours(ring, 8, 1) - centre > -1e-9).sum(axis=0) for ring in bands for centre in bands
    )
    assert np.array_equal(multivariate_lbp(COLOUR, padded=True), expected)


@given(pictures, st.sampled_from(GREY_OPERATORS))
def test_codes_depend_on_neither_brightness_nor_place(grey, operator):
    grey //= 2
    larger = np.pad(grey + 100, ((40, 0), (50, 0)))
    assert np.array_equal(operator(larger)[40:, 50:], operator(grey))


@given(pictures, st.sampled_from(GREY_OPERATORS))
def test_padding_repeats_the_edge_and_strides_do_not_matter(grey, operator):
    turned = grey.T[::-1]
    assert np.array_equal(operator(turned, padded=True), operator(np.pad(turned, 1, "edge").copy()))
    assert grey.flags.writeable


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: uniform_lbp(GREY.astype(float)), "uint8"),
        (lambda: uniform_lbp(COLOUR), "shape"),
        (lambda: uniform_lbp(GREY[0]), "shape"),
        (lambda: multivariate_lbp(GREY), "shape"),
        (lambda: uniform_lbp(GREY[:4], 8, 2), "at least 5 pixels"),
        (lambda: uniform_lbp(GREY[:0], padded=True), "at least 1"),
        (lambda: circular_lbp(GREY, 33), "points"),
        (lambda: circular_lbp(GREY, 8, math.nan), "radius"),
        (lambda: centre_symmetric_lbp(GREY, 7), "even"),
    ],
)
def test_bad_arguments_are_named(call, complaint):
    with pytest.raises(ValueError, match=complaint):
        call()
