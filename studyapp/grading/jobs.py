"""Marking for the decks of a library, as jobs for a worker process. Markers are kept warm."""

from typing import Any

from studyapp.deck.model import Card
from studyapp.grading.marker import Marker
from studyapp.library import Library

_SAMPLE = Card("", "", "", "recall", "What is this?", "It is a sample that loads the vectors.")

# For each deck: the marker, and the state of the files that it was made from.
_markers: dict[str, tuple[object, Marker]] = {}


def marker_for(library: Library, deck: str) -> Marker:
    settings = library.decks.get(deck)
    state = settings, library.decks.files(settings.name)
    if deck not in _markers or _markers[deck][0] != state:
        cards = library.cards(library.select(deck, kinds=("recall", "essay")))
        _markers[deck] = state, Marker(settings, cards)
    return _markers[deck][1]


def warm(deck: str) -> None:
    """Loads all that marking needs, so that the first answer is marked at once."""
    with Library.open(sync=False) as library:
        marker_for(library, deck).mark(_SAMPLE, "A sample, loading vectors")


def mark(deck: str, card_id: str, answer: str) -> dict[str, Any]:
    """The marks for an answer, for `Marks.from_json`."""
    with Library.open(sync=False) as library:
        return marker_for(library, deck).mark(library.card(card_id), answer).to_json()
