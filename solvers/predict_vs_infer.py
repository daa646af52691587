"""Can a model predict well and still mislead about its predictors?

The truth is y = 2a + b − c + noise, and a fourth predictor, d, does nothing. We refit least
squares on many samples: first with independent predictors, then with a and b strongly correlated.

Correlation leaves the predictions as good as ever, but the data can no longer share the credit
between a and b, and b's coefficient often comes out negative. k-nearest neighbours shows the
other extreme: it predicts, with no coefficients to read at all.
"""

import numpy as np
from numpy.random import Generator
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from studyapp.lab import (
    Bars,
    Claim,
    Conclusion,
    Control,
    Frame,
    Integer,
    Plot,
    Real,
    Rule,
    Run,
    Scatter,
    Solver,
    above,
    below,
    near,
)

from ._data import Array
from ._measure import mse

solver = Solver(
    title="Prediction and inference",
    knobs={
        "correlation": Real(0.999, 0.0, 0.999, "Correlation between predictors a and b, r"),
        "rows": Integer(100, 20, 1000, "Rows in each training set, n"),
        "noise": Real(1.0, 0.1, 3.0, "Standard deviation of the noise"),
    },
    claims={
        "signs-flip": Claim(
            "With correlated predictors, a coefficient often has the wrong sign",
            "cloud",
            "share with wrong sign",
        ),
        "prediction-unharmed": Claim(
            "Correlated predictors leave the error of predictions unchanged",
            "errors",
            "MSE, with ÷ without",
        ),
        "spread-follows-theory": Claim(
            "A coefficient's spread grows as 1/√(1 − r²)", "cloud", "sd of b's coefficient"
        ),
        "reads-effects": Claim(
            "With independent predictors, a linear fit reads off each one's effect",
            "effects",
            "typical miss",
        ),
        "black-box-predicts": Claim(
            "kNN has no coefficients to read, yet removes most of the error of guessing",
            "errors",
            "kNN ÷ guessing MSE",
        ),
    },
    controls={
        "independent": Control(
            {"correlation": 0.0},
            breaks="signs-flip",
            why="When predictors vary separately, the data can tell their effects apart",
        )
    },
)

REFITS = 120
EFFECTS = np.array([2.0, 1.0, -1.0, 0.0])


def sample(rng: Generator, rows: int, correlation: float, noise: float) -> tuple[Array, Array]:
    X = rng.normal(size=(rows, len(EFFECTS)))
    X[:, 1] = correlation * X[:, 0] + np.sqrt(1 - correlation**2) * X[:, 1]
    return X, X @ EFFECTS + rng.normal(0, noise, rows)


@solver.experiment
def run(rng: Generator, correlation: float, rows: int, noise: float) -> Run:
    designs = {"line, r = 0": 0.0, "line, your r": correlation}
    coefficients = np.empty((len(designs), REFITS, len(EFFECTS)))
    errors: dict[str, list[float]] = {name: [] for name in ("guess the mean", "kNN", *designs)}

    for refit in range(REFITS):
        for design, (name, r) in enumerate(designs.items()):
            X, y = sample(rng, rows, r, noise)
            X_new, y_new = sample(rng, 300, r, noise)
            line = LinearRegression().fit(X, y)
            coefficients[design, refit] = line.coef_
            errors[name].append(mse(line.predict(X_new), y_new))
        if refit % 10 == 9:  # kNN's error is steady, so a few of the correlated samples will do.
            errors["kNN"].append(mse(KNeighborsRegressor().fit(X, y).predict(X_new), y_new))
            errors["guess the mean"].append(mse(y.mean(), y_new))
            yield from _frames(coefficients[:, : refit + 1], errors, noise)

    guess, knn, plain, tangled = (np.mean(values) for values in errors.values())
    b = coefficients[1, :, 1]
    theory = noise / np.sqrt((rows - len(EFFECTS) - 2) * (1 - correlation**2))
    yield above("signs-flip", np.mean(b < 0), 0.15)
    yield near("prediction-unharmed", tangled / plain, 1, within=0.05)
    yield near(
        "spread-follows-theory", b.std(ddof=1), theory, within=4.2 * theory / np.sqrt(2 * REFITS)
    )
    yield below("reads-effects", np.sqrt(mse(coefficients[0], EFFECTS)), 0.2)
    yield below("black-box-predicts", knn / guess, 1 / 3)
    yield Conclusion(
        f"At a correlation of {correlation:g}, test error was {tangled:.2f} against {plain:.2f} "
        f"with none, and b's coefficient had the wrong sign in {np.mean(b < 0):.0%} of refits."
    )


def _frames(coefficients: Array, errors: dict[str, list[float]], noise: float) -> Run:
    independent, correlated = coefficients
    cloud = (
        Rule("b = 0", y=0),
        Scatter("your r", correlated[:, 0], correlated[:, 1]),
        Scatter("r = 0", independent[:, 0], independent[:, 1]),
    )
    yield Frame("cloud", Plot("Refits of a = 2, b = 1", "a", "b", cloud))

    latest, truth = {"fitted": independent[-1]}, {"true": EFFECTS}
    yield Frame(
        "effects", Bars("One fit's coefficients", "effect on y", [*"abcd"], latest, marks=truth)
    )

    means = {"test MSE": [float(np.mean(values)) for values in errors.values()]}
    floor = {"noise": np.full(len(errors), noise**2)}
    yield Frame("errors", Bars("Error on new rows", "MSE", [*errors], means, marks=floor))
