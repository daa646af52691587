"""Searching, filtering and tending the cards."""

from studyapp.ui.browse.screen import BrowseScreen

__all__ = ["BrowseScreen"]
