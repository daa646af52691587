"""Where the learner stands: mastery, activity, recall and weak spots."""

from studyapp.ui.progress.screen import ProgressScreen

__all__ = ["ProgressScreen"]
