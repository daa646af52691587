"""Marks an answer to a card."""

import re
from collections.abc import Iterable

from studyapp.deck.model import Card, Deck, KeyPoint
from studyapp.grading.marks import Marks, PointMark, check_length


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


class Marker:
    """Marks answers to one deck's cards. `cards` supply the false statements to watch for."""

    def __init__(self, deck: Deck | None = None, cards: Iterable[Card] = ()) -> None:
        self.deck = deck

    def mark(self, card: Card, answer: str) -> Marks:
        check_length(answer)
        said = _words(answer)
        marks = []
        for point in card.details.points or (KeyPoint(card.answer),):
            wordings = map(_words, (point.text, *point.also))
            hit = any(len(said & words) > 0.6 * len(words) for words in wordings)
            status = "hit" if hit else "missed"
            marks.append(PointMark(point.text, status, answer if hit else "", point.extra))
        core = [mark.status == "hit" for mark in marks if not mark.extra] or [False]
        score = sum(core) / len(core)
        verdict = "correct" if all(core) else "partial" if any(core) else "wrong"
        return Marks(verdict, score, tuple(marks))
