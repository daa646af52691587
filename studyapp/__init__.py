"""Spaced repetition and practice tests in the terminal, with answers that execute."""
