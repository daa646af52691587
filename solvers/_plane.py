"""Pictures of classifiers that have two features."""

from collections.abc import Sequence

import numpy as np

from studyapp.lab import Layer, Plot, Regions, Scatter

from ._data import Array

COLUMNS, ROWS = 48, 32
CLASSES = ("class 0", "class 1")


class Plane:
    """The smallest rectangle that holds the points `X`, cut into `cells` to classify."""

    def __init__(self, X: Array) -> None:
        (left, bottom), (right, top) = X.min(axis=0).tolist(), X.max(axis=0).tolist()
        self._x_range, self._y_range = (left, right), (bottom, top)
        x, y = np.meshgrid(np.linspace(left, right, COLUMNS), np.linspace(bottom, top, ROWS))
        self.cells = np.column_stack([x.ravel(), y.ravel()])

    def regions(self, classes: Array, labels: Sequence[str] = CLASSES) -> Regions:
        """From the class of each of `cells`."""
        return Regions(
            labels, classes.astype(int).reshape(ROWS, COLUMNS), self._x_range, self._y_range
        )

    def plot(self, title: str, *layers: Layer) -> Plot:
        return Plot(title, "x₁", "x₂", layers, x_range=self._x_range, y_range=self._y_range)


def points(X: Array, y: Array, labels: Sequence[str] = CLASSES) -> list[Scatter]:
    """One layer of points for each class."""
    return [Scatter(label, X[y == c, 0], X[y == c, 1]) for c, label in enumerate(labels)]
