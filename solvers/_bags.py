"""Bags and forests grown one tree at a time, so that an experiment can watch them form."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ._data import Array
from ._trees import Grower, predict


class Forester:
    """Grows regression trees on bootstrap samples: a bag, or with `max_features` a forest.

    On labels of 0 and 1 squared error is half the Gini impurity, so these trees also classify:
    they split as a classifier would, and predict the probability of class 1.
    """

    def __init__(self, rng: Generator, bootstrap: bool = True) -> None:
        self._rng, self._bootstrap, self._grower = rng, bootstrap, Grower(rng)

    def grow(self, X: Array, y: Array, trees: int, **settings: Any) -> Iterator[tuple[Any, Array]]:
        """Each fitted tree, with the numbers of the rows drawn for it."""
        for drawn in draw_rows(self._rng, len(y), trees, self._bootstrap):
            yield self._grower.regressor(X[drawn], y[drawn], **settings), drawn

    def predictions(self, X: Array, y: Array, X_test: Array, trees: int, **settings: Any) -> Array:
        """One row of test predictions for each tree."""
        return np.array([predict(tree, X_test) for tree, _ in self.grow(X, y, trees, **settings)])


class OutOfBag:
    """Pools, for each training row, the predictions of the trees that never drew it."""

    def __init__(self, X: Array, y: Array) -> None:
        self._X, self._y = X, y
        self._total = np.zeros(len(y))
        self.judges = np.zeros(len(y), dtype=int)

    def add(self, tree: Any, drawn: Array) -> None:
        unseen = np.bincount(drawn, minlength=len(self._y)) == 0
        self._total[unseen] += predict(tree, self._X[unseen])
        self.judges += unseen

    def pooled(self) -> tuple[Array, Array]:
        """Mean predictions and true targets, skipping rows that no tree can judge yet."""
        judged = self.judges > 0
        return self._total[judged] / self.judges[judged], self._y[judged]


def draw_rows(rng: Generator, rows: int, samples: int, bootstrap: bool = True) -> Array:
    """The row numbers in each sample. Without the bootstrap, every sample is the whole set."""
    if bootstrap:
        return rng.integers(rows, size=(samples, rows))
    return np.tile(np.arange(rows), (samples, 1))


def running_mean(members: Array) -> Array:
    """The ensemble's prediction after 1, 2, 3... members, which lie along the last axis but one."""
    means: Array = members.cumsum(axis=-2) / np.arange(1, members.shape[-2] + 1)[:, None]
    return means


def error_rate(probability: Array, labels: Array) -> float:
    """The share of wrong labels, where a tie goes to class 0 as it does in scikit-learn."""
    return float(np.mean((probability > 0.5) != labels))
