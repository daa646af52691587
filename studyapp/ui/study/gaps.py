"""A cloze card's sentence with its gaps filled in."""

from contextlib import suppress

from studyapp.deck import cloze
from studyapp.deck.model import Card
from studyapp.deck.parse import parse_topic
from studyapp.errors import StudyError
from studyapp.library import Library
from studyapp.text import read_text

_NOTE_LINES = 200  # More than a note takes, and few enough to parse at once.


def whole_sentence(library: Library, card: Card) -> str:
    """From the deck's file, since a card alone cannot tell a gap's `[hint]` from `E[X]`.

    If the file no longer holds the card there, the question stays as it was asked.
    """
    with suppress(StudyError):
        lines = read_text(library.decks.get(card.deck).folder / card.file).split("\n")
        source = "\n".join(lines[card.line - 1 :][:_NOTE_LINES])
        for note in parse_topic(source, card.file).notes[:1]:
            asked = card.question, card.answer
            if note.kind == "cloze" and asked in cloze.faces(note.question).values():
                return cloze.filled(note.question)
    return card.question
