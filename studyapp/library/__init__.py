"""The learner's decks and progress: the plain objects that screens and commands both call."""

from studyapp.library.library import Library

__all__ = ["Library"]
