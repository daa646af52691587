"""The study screen and its parts."""

from studyapp.ui.study.screen import StudyScreen

__all__ = ["StudyScreen"]
