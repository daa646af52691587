"""Marking as jobs for a worker process: JSON in, JSON out, with markers kept warm."""

from typing import Any

from studyapp.grading.marker import Marker
from studyapp.library import Library

_markers: dict[str, Marker] = {}


def warm(deck: str) -> None:
    """Loads all that marking needs, so that the first answer is marked at once."""
    with Library.open() as library:
        _markers[deck] = Marker(library.decks.get(deck))


def mark(deck: str, card_id: str, answer: str) -> dict[str, Any]:
    """The marks for an answer, for `Marks.from_json`."""
    if deck not in _markers:
        warm(deck)
    with Library.open() as library:
        return _markers[deck].mark(library.card(card_id), answer).to_json()
