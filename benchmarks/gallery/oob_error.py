"""The `oob-error` experiment, written as the scikit-learn gallery would write it.

A warm-started forest on 500 rows and 25 features gains one tree at a time, and `oob_score_` is
read at each size from 1 to 200. The test and training curves reuse the fitted trees, and nothing
is drawn.
"""

import warnings

import numpy as np
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

ROWS, TEST_ROWS, FEATURES, TREES = 500, 1000, 25, 200


def run(seed: int) -> dict[str, float]:
    X, y = make_classification(
        ROWS + TEST_ROWS,
        FEATURES,
        n_informative=3,
        n_redundant=12,
        n_clusters_per_class=1,
        class_sep=1.5,
        flip_y=0.3,
        random_state=seed,
    )
    forest = RandomForestClassifier(warm_start=True, oob_score=True, random_state=seed)
    oob_errors = []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
        for size in range(1, TREES + 1):
            forest.set_params(n_estimators=size).fit(X[:ROWS], y[:ROWS])
            oob_errors.append(1 - forest.oob_score_)

    votes = np.cumsum([tree.predict(X) for tree in forest.estimators_], axis=0)
    wrong = (votes / np.arange(1, TREES + 1)[:, None] > 0.5) != y
    return {
        "out-of-bag error": oob_errors[-1],
        "test error": wrong[:, ROWS:].mean(axis=1)[-1],
        "training error": wrong[:, :ROWS].mean(axis=1)[-1],
    }
