"""Real data that ships with scikit-learn."""

from numpy.random import Generator
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.preprocessing import scale

from ._data import Array

Split = tuple[Array, Array, Array, Array]  # X, y, X_test, y_test

_LOADERS = {"breast-cancer": load_breast_cancer, "diabetes": load_diabetes}
_WORST_RADIUS, _WORST_SMOOTHNESS = 20, 24


def real_sample(rng: Generator, name: str) -> tuple[Array, Array]:
    """All the rows in a random order: 569 for "breast-cancer", or 442 for "diabetes"."""
    X, y = _LOADERS[name](return_X_y=True)
    order = rng.permutation(len(y))
    return X[order], y[order]


def tumour_plane(rng: Generator) -> tuple[Array, Array]:
    """The breast-cancer rows with two standardised features, so that they can be drawn."""
    X, y = real_sample(rng, "breast-cancer")
    return scale(X[:, [_WORST_RADIUS, _WORST_SMOOTHNESS]]), y


def split(X: Array, y: Array, rows: int) -> Split:
    """The first `rows` for training, and the rest for testing."""
    return X[:rows], y[:rows], X[rows:], y[rows:]
