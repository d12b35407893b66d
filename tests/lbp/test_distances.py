from math import log

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import chi2_contingency

from tryon.lbp.distances import chi_squared, g_statistic, log_likelihood

DISTANCES = [chi_squared, g_statistic, log_likelihood]


def test_chi_squared_on_a_tiny_case():
    assert chi_squared([[3, 1, 0, 0]], [[1, 1, 2, 0], [3, 1, 0, 0]]).tolist() == [[4 / 4 + 4 / 2, 0]]


def test_log_likelihood_on_a_tiny_case():
    distances = log_likelihood([[3, 1, 0]], [[0.5, 0.25, 0.25], [1, 0, 0]], floor=0.01)
    np.testing.assert_allclose(distances, [[3 * log(2) + log(4), log(100)]], rtol=1e-6)


def test_g_statistic_on_a_tiny_case():
    # Against [0, 2]: cells 2 × 2 ln 2, rows and columns as much each, and a total of 4 ln 4.
    np.testing.assert_allclose(g_statistic([[2, 0]], [[0, 2], [5, 0]]), [[8 * log(2), 0]], atol=1e-12)


def test_chi_squared_is_opencvs_in_a_gallery_of_many_blocks():
    rng = np.random.default_rng(0)
    samples, models = (rng.poisson(1, (n, 3, 59)).astype(np.float32) for n in (3, 1100))
    theirs = [
        [cv2.compareHist(s.ravel(), m.ravel(), cv2.HISTCMP_CHISQR_ALT) / 2 for m in models] for s in samples
    ]
    np.testing.assert_allclose(chi_squared(samples, models), theirs, rtol=1e-5)


def test_g_statistic_is_scipys():
    samples, models = np.random.default_rng(0).integers(1, 40, (2, 5, 5000))
    theirs = [[chi2_contingency([s, m], lambda_="log-likelihood").statistic for m in models] for s in samples]
    np.testing.assert_allclose(g_statistic(samples, models), theirs)


@given(arrays(np.uint8, (4, 37)), st.sampled_from([chi_squared, g_statistic]))
def test_distances_are_symmetric_and_zero_to_oneself(histograms, distance):
    table = distance(histograms, histograms)
    np.testing.assert_allclose(table, table.T, atol=0.01)
    np.testing.assert_allclose(np.diag(table), 0, atol=1e-9)
    assert (table >= 0).all()


@pytest.mark.parametrize("distance", DISTANCES)
def test_an_empty_gallery_gives_no_distances(distance):
    assert distance(np.ones((2, 3)), np.ones((0, 3))).shape == (2, 0)


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("models", [[[1, 2, 3]], [1, 2], [[-1, 2]], [[np.nan, 2]]])
def test_what_is_no_matching_histogram_is_refused(distance, models):
    with pytest.raises(ValueError, match=r"shape|negative"):
        distance([[1, 2]], models)
