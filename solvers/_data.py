"""Synthetic problems whose true function is known, so that bias can be measured."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


def seed_from(rng: Generator) -> int:
    """A `random_state` for scikit-learn, drawn from the run's generator."""
    return int(rng.integers(2**31))


def curve(X: Array, truth: str = "sine") -> Array:
    """The true function on [-1, 1]: sin(πx), or the line y = x."""
    values: Array = np.sin(np.pi * X[:, 0]) if truth == "sine" else X[:, 0].astype(float)
    return values


def curve_sample(
    rng: Generator, rows: int, noise: float = 0.3, truth: str = "sine"
) -> tuple[Array, Array]:
    """One training set: a single feature, uniform on [-1, 1], and its noisy target."""
    X = rng.uniform(-1, 1, (rows, 1)).astype(np.float32)
    return X, curve(X, truth) + rng.normal(0, noise, rows)


def curve_grid(points: int = 100) -> Array:
    """Evenly spread test points on [-1, 1]."""
    return ((np.arange(points, dtype=np.float32) + 0.5) * 2 / points - 1).reshape(-1, 1)


def friedman(X: Array) -> Array:
    """Friedman's first problem: five features matter, two of them through an interaction."""
    a, b, c, d, e = X[:, :5].T.astype(float)
    values: Array = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return values


def friedman_sample(
    rng: Generator, rows: int, noise: float = 1.0, features: int = 10
) -> tuple[Array, Array]:
    """One training set for `friedman`, with features uniform on [0, 1]."""
    X = rng.random((rows, features), dtype=np.float32)
    return X, friedman(X) + rng.normal(0, noise, rows)
