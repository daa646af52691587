"""What an answer to a card is compared with: statements known to be true, and known to be false."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from studyapp.deck.model import Card, KeyPoint
from studyapp.display.markdown import plain
from studyapp.grading.lexicon import Lexicon
from studyapp.grading.reading import Reading, mirrored, read
from studyapp.grading.tokens import listed_pairs, with_unicode_maths
from studyapp.grading.vectors import embed

MAX_DERIVED_POINTS = 12
_MAX_REFERENCE_CHARACTERS = 6_000
_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<=[\w)][.;!?])\s+|\s*\n\s*")
_WORD = re.compile(r"[^\W_]+")
_BULLET = re.compile(r"^(?:[-•*]|\d+[.)])\s+")


class Statement(NamedTuple):
    reading: Reading
    is_true: bool
    source: Literal["point", "reference", "deck"]  # "deck" is any other card.
    point: int  # Its key point's place in the rubric, or -1.
    teaches: str  # The true statement to show a learner who contradicts this one.
    card: Card

    @property
    def in_reference(self) -> bool:
        """Whether it is a sentence of the model answer, as a derived point is."""
        return self.source == "reference" or not self.card.details.points


class Rubric(NamedTuple):
    card: Card
    question: Reading
    points: tuple[KeyPoint, ...]
    statements: list[Statement]
    words: frozenset[str]  # Every word that the card uses, for correcting typos.
    lists: frozenset[tuple[str, str]]  # Words that its true statements join with "and".
    couples: frozenset[tuple[str, str]]  # Concepts that stand next to each other on the card.

    @property
    def is_derived(self) -> bool:
        """Whether its points are only the sentences of the reference answer."""
        return not self.card.details.points


def sentences(markdown: str) -> list[str]:
    parts = _SENTENCE_END.split(plain(markdown[:_MAX_REFERENCE_CHARACTERS]))
    return [sentence for part in parts if (sentence := _BULLET.sub("", part.strip()))]


def read_question(card: Card, lexicon: Lexicon) -> Reading:
    return read(plain(card.question[:_MAX_REFERENCE_CHARACTERS]), lexicon)


def settling_solver(card: Card, statement: str) -> str:
    """Of the card's links, the one whose claim is named most like the statement."""
    if len(card.solvers) < 2:
        return "".join(card.solvers)
    words = np.array([embed(word)[0] for word in _WORD.findall(statement.casefold()) or ["?"]])

    def likeness(link: str) -> float:
        names = _WORD.findall(link.rpartition("/")[2].casefold()) or ["?"]
        return float(np.mean([(words @ embed(name)[0]).max() for name in names]))

    return max(card.solvers, key=likeness)


def wordings(point: KeyPoint) -> Iterator[tuple[str, bool]]:
    """Each way in which the point is written, and whether it is true."""
    for texts, is_true in (((point.text, *point.also), True), (point.nots, False)):
        yield from ((" ".join(with_unicode_maths(text).split()), is_true) for text in texts)


def make_rubric(card: Card, lexicon: Lexicon) -> Rubric:
    question = read_question(card, lexicon)
    reference = [read(text, lexicon, question) for text in sentences(card.answer)]
    reference = [reading for reading in reference if reading.terms]
    points = card.details.points
    if points:
        if all(point.extra for point in points):
            points = tuple(point._replace(extra=False) for point in points)
        statements = [
            Statement(read(text, lexicon, question), is_true, "point", number, point.text, card)
            for number, point in enumerate(points)
            for text, is_true in wordings(point)
        ]
    else:
        points = tuple(KeyPoint(reading.text) for reading in reference[:MAX_DERIVED_POINTS])
        statements = [
            Statement(reading, True, "point", number, reading.text, card)
            for number, reading in enumerate(reference[:MAX_DERIVED_POINTS])
        ]
        reference = reference[MAX_DERIVED_POINTS:]
    statements += [Statement(each, True, "reference", -1, each.text, card) for each in reference]
    statements = [statement for statement in statements if statement.reading.terms]
    mirrors = ((each, mirrored(each.reading)) for each in statements if each.source == "point")
    statements += [each._replace(reading=mirror) for each, mirror in list(mirrors) if mirror]
    readings = [question, *(statement.reading for statement in statements)]
    words = frozenset(
        word for each in readings for term in each.terms for word in term.text.split()
    )
    couples = frozenset(pair for each in readings[1:] for pair in pairwise(each.concepts))
    true = (each.reading.text for each in statements if each.is_true)
    lists = frozenset(pair for text in true for pair in listed_pairs(text).values())
    return Rubric(card, question, points, statements, words, lists, couples)
