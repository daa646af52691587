"""What happens when each split is offered only m of the p features?

Ten features are noisy readings of one hidden quantity, and the first is the sharpest. Left to
choose freely, nearly every tree starts with it. We grow forests for several values of m and
measure what heads each tree, how alike the trees' errors are, and how good one tree is.

A smaller m gives less correlated but weaker trees. The forest's error is a compromise between
the two, and the out-of-bag error finds it without any test data.
"""

import numpy as np
from numpy.random import Generator

from studyapp.lab import (
    Claim,
    Conclusion,
    Control,
    Frame,
    Integer,
    Line,
    OneOf,
    Plot,
    Problem,
    Real,
    Run,
    Scatter,
    Solver,
    above,
    below,
    near,
)

from ._bags import Forester, OutOfBag
from ._data import Array
from ._measure import mse
from ._trees import predict

FEATURES, ROWS, TREES = 10, 400, 50
STUMPS = 150  # To see what heads a tree, its first split is enough.
M_LABEL = "features per split, m"

solver = Solver(
    title="Hiding features from each split",
    knobs={
        "features": Integer(2, 1, FEATURES, "Features offered to each split, m of 10"),
        "dominance": Real(1.9, 1.0, 5.0, "How much sharper the first feature is"),
        "others": OneOf(["useful", "noise"], "What the other nine features hold"),
    },
    claims={
        "root-share": Claim(
            "The dominant feature heads about m/p of the trees, not all of them",
            "roots",
            "share of roots",
        ),
        "less-correlated": Claim(
            "Feature subsets make the trees' errors less correlated",
            "correlation",
            "correlation ÷ bagging's",
        ),
        "weaker-trees": Claim(
            "A smaller m makes each tree weaker", "strength", "tree error, m = 1 ÷ m = p"
        ),
        "subsets-help": Claim(
            "With many useful features, a forest with m < p beats bagging",
            "error",
            "error ÷ bagging's",
        ),
        "oob-picks": Claim(
            "The m with the lowest out-of-bag error is near the best on new data",
            "error",
            "error of pick ÷ best",
        ),
    },
    controls={
        "one-useful": Control(
            {"others": "noise"},
            breaks="subsets-help",
            why="Most splits are then offered nothing but noise",
        ),
        "all-features": Control(
            {"features": FEATURES},
            breaks="less-correlated",
            why="With m = p the forest is plain bagging",
        ),
    },
)


def sample(rng: Generator, rows: int, dominance: float, others: str) -> tuple[Array, Array]:
    hidden = rng.normal(size=rows)
    X = rng.normal(size=(rows, FEATURES))
    X[:, 0] = hidden + X[:, 0] / dominance
    if others == "useful":
        X[:, 1:] += hidden[:, None]
    return X.astype(np.float32), hidden + rng.normal(0, 0.2, rows)


@solver.experiment
def run(rng: Generator, features: int, dominance: float, others: str) -> Run:
    forester = Forester(rng)
    X, y = sample(rng, ROWS, dominance, others)
    X_test, y_test = sample(rng, 1500, dominance, others)

    heads, correlation, tree_error, test_error, oob_error = ({} for _ in range(5))
    for m in sorted({1, 2, 4, 7, FEATURES, features}):
        stumps = forester.grow(X, y, STUMPS, max_features=m, max_depth=1)
        heads[m] = np.mean([stump.tree_.feature[0] == 0 for stump, _ in stumps])
        roots = (
            Line("m/p", [0, FEATURES], [0, 1], "dashed"),
            Scatter("measured", [*heads], [*heads.values()]),
        )
        yield Frame("roots", Plot("Trees headed by the top feature", M_LABEL, "share", roots))

        out_of_bag, misses = OutOfBag(X, y), []
        for tree, drawn in forester.grow(X, y, TREES, max_features=m):
            out_of_bag.add(tree, drawn)
            misses.append(predict(tree, X_test) - y_test)
        correlation[m] = np.corrcoef(misses)[np.triu_indices(TREES, 1)].mean()
        tree_error[m] = np.mean(np.square(misses))
        test_error[m] = np.mean(np.mean(misses, axis=0) ** 2)
        oob_error[m] = mse(*out_of_bag.pooled())
        yield Frame(
            "correlation",
            _against_m("How alike two trees' errors are", "correlation", {"trees": correlation}),
        )
        yield Frame(
            "strength",
            _against_m(
                "Weaker trees, better forest?",
                "MSE",
                {"one tree": tree_error, "forest": test_error},
            ),
        )
        yield Frame(
            "error",
            _against_m(
                "The forest's error", "MSE", {"new data": test_error, "out-of-bag": oob_error}
            ),
        )

    offered = features / FEATURES
    pick = min(oob_error, key=oob_error.__getitem__)
    yield near(
        "root-share",
        heads[features],
        offered,
        within=4 * np.sqrt(offered * (1 - offered) / STUMPS) + 0.005,
    )
    yield below("less-correlated", correlation[features] / correlation[FEATURES], 0.9)
    yield above("weaker-trees", tree_error[1] / tree_error[FEATURES], 1.1)
    yield below("subsets-help", test_error[features] / test_error[FEATURES], 1)
    yield below("oob-picks", test_error[pick] / min(test_error.values()), 1.15)
    yield Conclusion(
        f"At m = {features} the first feature headed {heads[features]:.0%} of the trees, their errors had "
        f"correlation {correlation[features]:.2f} (bagging: {correlation[FEATURES]:.2f}), and the "
        f"forest's MSE was {test_error[features]:.3f} (bagging: {test_error[FEATURES]:.3f})."
    )


def _against_m(title: str, y_label: str, curves: dict[str, dict[int, float]]) -> Plot:
    lines = [Line(label, [*curve], [*curve.values()]) for label, curve in curves.items()]
    return Plot(title, M_LABEL, y_label, lines, x_range=(1, FEATURES))


@solver.problem("left-out")
def left_out_problem(rng: Generator) -> Problem:
    p = int(rng.integers(9, 61))
    m = int(rng.integers(2, p // 3 + 1))
    answer = (p - m) / p
    return Problem(
        f"A forest has {p} features and offers {m} of them to each split. In what share of the "
        "splits is the strongest feature not even a candidate?",
        answer,
        0.005,
        f"It is a candidate with probability $m/p$, so the share is "
        f"$(p - m)/p = {p - m}/{p} = {answer:.3f}$.",
    )
