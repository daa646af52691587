"""Draws a solver's pictures as Rich text, for the app and the plain terminal alike.

This needs neither Textual nor NumPy, so that a frame costs the interface a few milliseconds.
"""

from studyapp.charts.draw import draw
from studyapp.charts.palette import ANY_TERMINAL, DARK, LIGHT, PLAIN, Palette
from studyapp.charts.verdicts import comparison, comparison_phrases

__all__ = [
    "ANY_TERMINAL",
    "DARK",
    "LIGHT",
    "PLAIN",
    "Palette",
    "comparison",
    "comparison_phrases",
    "draw",
]
