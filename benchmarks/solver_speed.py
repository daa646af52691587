"""How fast the bundled solvers are: `python -m benchmarks.solver_speed [SOLVER...]`.

A solver that has a script of the same name in `gallery/` is timed against it, and both outputs
are shown. Then every solver's training time and time to its first frame are given in units of
`import sklearn.ensemble`. All times are medians of CPU time on one thread, in a warm process.
"""

import argparse
import importlib
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from studyapp.lab import Conclusion, Frame, Solver
from studyapp.lab.catalogue import find_solver, load_solver, solver_paths

GALLERY = Path(__file__).parent / "gallery"
RATIO_TARGETS = {"bagging-variance": 10, "oob-error": 10, "boosting-dials": 2}
MEDIAN_TARGET, SLOWEST_TARGET, FIRST_FRAME_TARGET = 0.5, 3, 0.1
TIME_IMPORT = (
    "from time import process_time as now; start = now()\n"
    "import sklearn.ensemble; print(now() - start)"
)


class Timing(NamedTuple):
    total: float
    first_frame: float
    conclusion: str


def import_seconds() -> float:
    """Compiling the modules, or starting BLAS threads, would lengthen the unit and flatter us."""
    command = [sys.executable, "-c", TIME_IMPORT]
    with TemporaryDirectory() as cache:
        settings = {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        settings |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        runs = [
            float(subprocess.check_output(command, env=os.environ | settings)) for _ in range(4)
        ]
    return median(runs[1:])  # The first run fills the cache.


def time_solver(solver: Solver, seed: int) -> Timing:
    assert solver.run
    defaults = {name: knob.default for name, knob in solver.knobs.items()}
    start, frames, conclusion = process_time(), [], ""
    for event in solver.run(np.random.default_rng(seed), **defaults):
        if isinstance(event, Frame):
            frames.append(process_time() - start)
        elif isinstance(event, Conclusion):
            conclusion = event.text
    return Timing(process_time() - start, frames[0], conclusion)


def compare_with_gallery(name: str, solver: Solver, seeds: range) -> None:
    script = importlib.import_module(f"benchmarks.gallery.{name.replace('-', '_')}")
    ours, theirs = [], []
    for seed in seeds:  # In turns, so that a busy spell slows both alike.
        timing = time_solver(solver, seed)
        start = process_time()
        output = script.run(seed)
        theirs.append(process_time() - start)
        ours.append(timing.total)
    ratio, target = median(theirs) / median(ours), RATIO_TARGETS[name]
    print(f"{name}: {ratio:.1f}x faster (at least {target}x: {outcome(ratio >= target)})")
    print(f"  solver  {median(ours):5.2f} s  {timing.conclusion}")
    print(f"  gallery {median(theirs):5.2f} s  {describe(output)}\n")


def describe(figures: Mapping[str, float]) -> str:
    return "; ".join(f"{name} {value:.3g}" for name, value in figures.items())


def report_in_units(solvers: Mapping[str, Solver], seeds: range) -> None:
    unit = import_seconds()
    print(f"One unit, import sklearn.ensemble, is {unit:.2f} s.")
    print(f"{'solver':26}{'training':>10}{'first frame':>13}")
    totals, firsts = [], []
    for name, solver in solvers.items():
        timings = [time_solver(solver, seed) for seed in seeds]
        totals.append(median(timing.total for timing in timings) / unit)
        firsts.append(median(timing.first_frame for timing in timings) / unit)
        print(f"{name:26}{totals[-1]:10.2f}{firsts[-1]:13.3f}")
    print()
    for label, measured, target in (
        ("Median training", median(totals), MEDIAN_TARGET),
        ("Slowest training", max(totals), SLOWEST_TARGET),
        ("Slowest first frame", max(firsts), FIRST_FRAME_TARGET),
    ):
        print(f"{label}: {measured:.3f} units (at most {target}: {outcome(measured <= target)})")


def outcome(met: bool) -> str:
    return "met" if met else "MISSED"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solvers", nargs="*", help="by default, all of them")
    parser.add_argument("--repeats", type=int, default=3, help="seeds to time each one on")
    arguments = parser.parse_args()
    files = [find_solver(name) for name in arguments.solvers or solver_paths()]
    solvers = {file.name: load_solver(file) for file in files}
    seeds = range(arguments.repeats)
    with threadpool_limits(1):
        for name, solver in solvers.items():
            if (GALLERY / f"{name.replace('-', '_')}.py").exists():
                compare_with_gallery(name, solver, seeds)
        report_in_units(solvers, seeds)


if __name__ == "__main__":
    main()
