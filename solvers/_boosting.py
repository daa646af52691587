"""Boosting, one round at a time, so that an experiment can watch it work."""

from collections.abc import Iterator

import numpy as np

from ._data import Array
from ._trees import Grower, predict


def gradient_boost(
    grower: Grower, X: Array, y: Array, X_test: Array, rate: float, depth: int
) -> Iterator[tuple[Array, Array]]:
    """Predictions for the training rows and the test rows after each round, under squared loss."""
    rows, X_both = len(y), np.vstack([X, X_test])
    model = np.full(len(X_both), y.mean())
    while True:
        tree = grower.regressor(X, y - model[:rows], max_depth=depth)
        model = model + rate * predict(tree, X_both)
        yield model[:rows], model[rows:]


def learner_say(error: float) -> float:
    """AdaBoost's α for a learner with this weighted error. It stays finite for a perfect one."""
    return float(np.log((1 - error) / max(error, 1e-12)) / 2)


def reweighted(weights: Array, wrong: Array, say: float) -> Array:
    """AdaBoost's row weights after a learner that got the rows marked `wrong` wrong."""
    scaled = weights * np.exp(np.where(wrong, say, -say))
    return np.asarray(scaled / scaled.sum())
