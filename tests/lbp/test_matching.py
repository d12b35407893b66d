import numpy as np
import pytest

from tryon.lbp.matching import fuse, min_max, nearest_neighbours, person_means

LABELS = np.array(["bo", "ann", "bo", "cy", "cy", "cy"])


@pytest.mark.parametrize(("k", "expected"), [(1, "ann"), (2, "ann"), (3, "bo"), (5, "bo"), (6, "cy")])
def test_most_votes_win_and_then_the_nearest(k, expected):
    assert nearest_neighbours(np.array([[2, 1, 3, 5, 4, 6]]), LABELS, k).tolist() == [expected]


def test_a_persons_mean_can_be_nearer_than_any_of_their_samples():
    samples, labels = np.array([[0.0], [7.0], [10.0]]), np.array(["bo", "ann", "bo"])
    means, people = person_means(samples, labels)
    assert (means.tolist(), people.tolist()) == ([[7], [5]], ["ann", "bo"])
    assert nearest_neighbours(abs(5 - samples.T), labels) == "ann"
    assert nearest_neighbours(abs(5 - means.T), people) == "bo"


def test_min_max_runs_over_the_gallery_and_says_nothing_of_one_model():
    assert min_max(np.array([[10, 30, 15], [4, 4, 4]])).tolist() == [[0, 1, 0.25], [0, 0, 0]]
    assert min_max(np.array([[1e9]])).tolist() == [[0]]


def test_fusion_picks_the_close_second_of_both_whatever_their_scales():
    fused = fuse(np.array([[100, 200, 900]]), np.array([[5, 2, 1]]))
    assert fused.tolist() == [[1, 0.375, 1]]


@pytest.mark.parametrize(
    "call",
    [
        lambda: nearest_neighbours(np.ones((1, 6)), LABELS, 7),
        lambda: nearest_neighbours(np.ones((1, 5)), LABELS),
        lambda: person_means(np.ones((5, 2)), LABELS),
        lambda: fuse(np.ones((1, 2)), np.ones((2, 2))),
        fuse,
    ],
)
def test_mismatched_arguments_are_refused(call):
    with pytest.raises(ValueError, match="give"):
        call()
