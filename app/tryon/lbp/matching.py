"""From distances to names: nearest neighbours, each person's mean, and the fusion of matchers."""

import numpy as np


def nearest_neighbours(distances: np.ndarray, labels: np.ndarray, k: int = 1) -> np.ndarray:
    """For each row of (n, m) distances, the commonest label among its k nearest of the m models.

    Of labels with as many votes, the one with the nearest model wins.
    """
    labels = np.asarray(labels)
    if distances.ndim != 2 or labels.shape != distances.shape[1:] or not 1 <= k <= len(labels):
        raise ValueError("give (n, m) distances, m labels, and a k from 1 to m")
    if k == 1:
        return labels[distances.argmin(axis=1)]
    nearest = np.argpartition(distances, k - 1, axis=1)[:, :k]
    order = np.take_along_axis(distances, nearest, axis=1).argsort(axis=1, kind="stable")
    voters = labels[np.take_along_axis(nearest, order, axis=1)]
    votes = (voters[:, :, None] == voters[:, None, :]).sum(axis=2)
    return voters[np.arange(len(voters)), votes.argmax(axis=1)]


def person_means(histograms: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each person's mean histogram, and the labels of those means, in ascending order."""
    people, owners, counts = np.unique(labels, return_inverse=True, return_counts=True)
    if len(histograms) != len(owners) or not len(owners):
        raise ValueError("give at least one histogram, and a label for each")
    grouped = np.split(histograms[np.argsort(owners, kind="stable")], np.cumsum(counts)[:-1])
    return np.stack([own.mean(axis=0) for own in grouped]), people


def min_max(distances: np.ndarray) -> np.ndarray:
    """Each sample's distances to the gallery, stretched to run from 0 to 1; all 0 where all are equal.

    The nearest model always gets 0, however unlike it is: these scores cannot tell a stranger.
    """
    low = distances.min(axis=-1, keepdims=True)
    spread = distances.max(axis=-1, keepdims=True) - low
    return (distances - low) / np.where(spread > 0, spread, 1)


def fuse(*matchers: np.ndarray) -> np.ndarray:
    """The sum of the matchers' min-max distances. They may differ in operator, grid and metric."""
    if len({distances.shape for distances in matchers}) != 1:
        raise ValueError("give one or more arrays of distances, all of one shape")
    return np.sum([min_max(distances) for distances in matchers], axis=0)
