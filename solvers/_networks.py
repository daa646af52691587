"""Neural networks trained on a fixed budget of iterations."""

import warnings
from typing import Any

from sklearn.exceptions import ConvergenceWarning

from ._data import Array


def train(network: Any, X: Array, y: Array) -> Any:
    """`network.fit(X, y)`, where running out of iterations is expected."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return network.fit(X, y)
