"""The `boosting-dials` experiment, written as the scikit-learn gallery would write it.

A `GradientBoostingRegressor` of 100 rounds is fitted once for each of five settings to each of six
training sets of 60 rows. The curves come from `staged_predict` and `train_score_`, and nothing is
drawn.
"""

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor

SETS, ROWS, ROUNDS, NOISE = 6, 60, 100, 0.5
SETTINGS = [(0.1, 2), (0.3, 2), (1.0, 2), (0.1, 1), (0.1, 8)]  # Learning rate and depth.


def run(seed: int) -> dict[str, float]:
    rng = np.random.RandomState(seed)
    X_test = np.linspace(-0.99, 0.99, 100).reshape(-1, 1)
    truth = np.sin(np.pi * X_test[:, 0])

    training = {setting: np.zeros(ROUNDS) for setting in SETTINGS}
    test = {setting: np.full(ROUNDS, NOISE**2) for setting in SETTINGS}
    for _ in range(SETS):
        X = rng.uniform(-1, 1, (ROWS, 1))
        y = np.sin(np.pi * X[:, 0]) + rng.normal(0, NOISE, ROWS)
        for rate, depth in SETTINGS:
            model = GradientBoostingRegressor(
                n_estimators=ROUNDS, learning_rate=rate, max_depth=depth, random_state=rng
            ).fit(X, y)
            training[rate, depth] += model.train_score_ / SETS
            stages = np.array(list(model.staged_predict(X_test)))
            test[rate, depth] += np.mean((stages - truth) ** 2, axis=1) / SETS

    slow, fast = test[0.1, 2], test[1.0, 2]
    by_depth = [test[0.1, depth].min() for depth in (1, 2, 8)]
    return {
        "best round": slow.argmin() + 1,
        "best error": slow.min(),
        "last error": slow[-1],
        "best round at rate 1": fast.argmin() + 1,
        "best error at rate 1": fast.min(),
        "worst ÷ best depth": max(by_depth) / min(by_depth),
        "largest training change": np.diff(training[0.1, 2]).max(),
    }
