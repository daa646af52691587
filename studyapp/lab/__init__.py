"""Everything that a solver imports."""

from studyapp.lab.events import Conclusion, Frame, Run, Verdict, above, below, near
from studyapp.lab.knobs import Integer, OneOf, Real, Switch
from studyapp.lab.pictures import (
    Band,
    Bars,
    Grid,
    Histogram,
    Layer,
    Line,
    Picture,
    Plot,
    Regions,
    Rule,
    Scatter,
    Table,
    Text,
)
from studyapp.lab.solver import Claim, Control, Problem, Solver

__all__ = [
    "Band", "Bars", "Claim", "Conclusion", "Control", "Frame", "Grid", "Histogram", "Integer",
    "Layer", "Line", "OneOf", "Picture", "Plot", "Problem", "Real", "Regions", "Rule", "Run",
    "Scatter", "Solver", "Switch", "Table", "Text", "Verdict", "above", "below", "near",
]  # fmt: skip
