"""The `bagging-variance` experiment, written as the scikit-learn gallery would write it.

One tree and a `BaggingRegressor` of 25 are fitted to each of 50 training sets of 60 rows. The
curve over bag size reuses the fitted members, and nothing is drawn.
"""

import numpy as np
from sklearn.ensemble import BaggingRegressor
from sklearn.tree import DecisionTreeRegressor

SETS, ROWS, TREES, NOISE = 50, 60, 25, 0.3


def run(seed: int) -> dict[str, float]:
    rng = np.random.RandomState(seed)
    X_test = np.linspace(-0.99, 0.99, 100).reshape(-1, 1)
    truth = np.sin(np.pi * X_test[:, 0])

    singles, members = [], []
    for _ in range(SETS):
        X = rng.uniform(-1, 1, (ROWS, 1))
        y = np.sin(np.pi * X[:, 0]) + rng.normal(0, NOISE, ROWS)
        singles.append(DecisionTreeRegressor(random_state=rng).fit(X, y).predict(X_test))
        bag = BaggingRegressor(DecisionTreeRegressor(), TREES, random_state=rng).fit(X, y)
        members.append([tree.predict(X_test) for tree in bag.estimators_])

    bags = np.cumsum(members, axis=1) / np.arange(1, TREES + 1)[:, None]
    variance_by_size = bags.var(axis=0, ddof=1).mean(axis=1)
    tree_variance = np.var(singles, axis=0, ddof=1).mean()

    def squared_bias(fits: np.ndarray, variance: float) -> float:
        return np.mean((fits.mean(axis=0) - truth) ** 2) - variance / SETS

    return {
        "tree variance": tree_variance,
        "bag variance": variance_by_size[-1],
        "tree bias²": squared_bias(np.array(singles), tree_variance),
        "bag bias²": squared_bias(bags[:, -1], variance_by_size[-1]),
    }
