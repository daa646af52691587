"""Solvers on screen: the pane beside an answer, the full lab, and the list of solvers."""

from studyapp.ui.lab.pane import LabPane
from studyapp.ui.lab.picker import SolverPicker
from studyapp.ui.lab.screen import LabScreen

__all__ = ["LabPane", "LabScreen", "SolverPicker"]
