"""How much steadier is the mean of n measurements than one?"""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from studyapp import lab

REPEATS = 2000

solver = lab.Solver(
    title="Averaging cancels noise",
    knobs={
        "count": lab.Integer(25, 2, 200, "Measurements in each mean"),
        "shared": lab.Real(0.0, 0.0, 1.0, "Share of the noise that they have in common"),
    },
    claims={"square-root-law": lab.Claim("The mean of n varies 1/√n as much as one", "spread")},
    controls={"shared-noise": lab.Control({"shared": 0.5}, breaks="square-root-law")},
)


@solver.experiment
def run(rng: Generator, count: int, shared: float) -> lab.Run:
    common, own = rng.normal(size=(REPEATS, 1)), rng.normal(size=(REPEATS, count))
    errors = np.sqrt(shared) * common + np.sqrt(1 - shared) * own
    sizes = np.arange(1, count + 1)
    spread, theory = (errors.cumsum(axis=1) / sizes).std(axis=0), 1 / np.sqrt(sizes)
    for n in sizes:
        lines = [lab.Line("1/√n", sizes, theory, "dashed"), lab.Line("run", sizes[:n], spread[:n])]
        yield lab.Frame("spread", lab.Plot("Spread of the mean", "n", "sd", lines))
    # Four standard errors of a standard deviation measured on that many repeats.
    tolerance = 4 * theory[-1] / np.sqrt(2 * REPEATS)
    yield lab.near("square-root-law", spread[-1], theory[-1], within=tolerance)
    yield lab.Conclusion(f"The mean of {count} varied {spread[-1]:.2f} times as much as one.")


@solver.problem("standard-error")
def standard_error(rng: Generator) -> lab.Problem:
    sd, count = int(rng.integers(2, 20)), int(rng.integers(4, 100))
    answer = sd / count**0.5
    question = f"One measurement has standard deviation {sd}. What is that of a mean of {count}?"
    return lab.Problem(question, answer, 0.01, rf"${sd}/\sqrt{{{count}}} = {answer:.3f}$")


@solver.exercise("centre", inputs=lambda rng, size: (rng.integers(0, 10, size + 2) * 1.0,))
def centre(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the values with their mean subtracted."""
    return np.asarray(values - values.mean())
