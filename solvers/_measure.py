"""Statistics that several experiments share."""

import numpy as np

from ._data import Array


def bias_and_variance(refits: Array, truth: Array) -> tuple[float, float]:
    """Squared bias and variance, from one row of test predictions for each training set."""
    variance = float(refits.var(axis=0, ddof=1).mean())
    # The mean of R refits still wobbles, which adds variance / R to the naive squared bias.
    naive = float(np.mean((refits.mean(axis=0) - truth) ** 2))
    return naive - variance / len(refits), variance


def mse(predicted: Array, actual: Array) -> float:
    """Mean squared error."""
    return float(np.mean((predicted - actual) ** 2))


def standard_error(values: Array) -> float:
    """Of the mean of independent `values`."""
    return float(np.std(values, ddof=1) / np.sqrt(len(values)))
