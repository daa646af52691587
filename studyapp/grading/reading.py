"""A text as the marker sees it: a table of terms, ready to be compared with another."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from studyapp.grading import grammar
from studyapp.grading.lexicon import AMOUNT, DEGREE, Lexicon, stem
from studyapp.grading.terms import LIST_GAP, SENTENCE_GAP, Stretch, Term, stretches
from studyapp.grading.vectors import DIMENSIONS, Floats, embed

PLAIN, GRADED, DENIED = range(3)
_FULL_LENGTH = 12.0  # A word whose vector is at least this long counts in full.
LISTED = 4  # The lead of "and".
_ENDINGS = {"ed": 1, "ng": 2, "ly": 3, "er": 4, "st": 4}
_LEADS = {
    word: kind
    for kind, words in enumerate(
        ("by", "from", "to into onto towards", "and or", "is are", "on in at", "of", "for", "with"),
        1,
    )
    for word in words.split()
}


class Columns(NamedTuple):
    """Each has a row for each term."""

    concept: Floats  # A hash.
    stem: Floats  # A hash.
    kin: Floats  # A hash, shared with concepts that are close to it.
    sign: Floats  # On the concept's scale.
    turn: Floats  # Relative to the word itself.
    stance: Floats  # PLAIN, GRADED or DENIED.
    rank: Floats
    aside: Floats
    pushing: Floats  # It is a word for up or down.
    lead: Floats  # The kind of small word that leads to it, or 0.
    passive: Floats  # Its stretch has a "by".
    before: Floats  # A hash of the word before it, however small.
    after: Floats
    ending: Floats  # A hint of its part of speech.
    position: Floats  # The sum of the gaps before it.
    compared: Floats  # Its stretch holds a comparison.
    denying: Floats  # Its stretch holds a denial.
    weight: Floats
    stretch: Floats
    vectors: Floats
    sides: Floats  # Where it stands on each pair of opposites.
    leanings: Floats  # Which of each pair it is said of.


class Reading(NamedTuple):
    text: str
    stretches: list[Stretch]
    terms: list[Term]
    table: Floats  # The columns side by side, so that readings are quick to stack.

    @property
    def concepts(self) -> list[str]:
        return [term.sense.concept for term in self.terms]

    def quote(self, first: int, last: int) -> str:
        """The text of a run of stretches."""
        words = [word for stretch in self.stretches[first : last + 1] for word in stretch.words]
        return self.text[min(word.start for word in words) : max(word.end for word in words)]

    def clauses(self) -> NDArray[np.intp]:
        """For each term, the number of its clause."""
        starts = [stretch.gap >= LIST_GAP for stretch in self.stretches[1:]]
        return np.repeat(np.cumsum([0, *starts]), [len(each.terms) for each in self.stretches])

    def clause_around(self, stretch: int) -> tuple[int, int]:
        """The first and last of the stretches that are closely joined to this one."""
        first = last = stretch
        while first > max(stretch - 2, 0) and self.stretches[first].gap < SENTENCE_GAP / 2:
            first -= 1
        limit = min(stretch + 2, len(self.stretches) - 1)
        while last < limit and self.stretches[last + 1].gap < SENTENCE_GAP / 2:
            last += 1
        return first, last


_SCALARS = Columns._fields.index("vectors")


def columns(table: Floats) -> Columns:
    scalars = np.ascontiguousarray(table[:, :_SCALARS].T)
    sides = _SCALARS + DIMENSIONS
    leanings = (sides + table.shape[1]) // 2
    blocks = table[:, _SCALARS:sides], table[:, sides:leanings], table[:, leanings:]
    return Columns._make([*scalars, *blocks])


def read(
    text: str,
    lexicon: Lexicon,
    question: Reading | None = None,
    expected: Collection[str] = (),
    lists: Collection[tuple[str, str]] = (),
) -> Reading:
    """The `question` supplies a subject where the text names none."""
    found = grammar.interpret(stretches(text, lexicon, expected, lists))
    placed = [(term, number) for number, stretch in enumerate(found) for term in stretch.terms]
    terms = [term for term, _ in placed]
    table = np.zeros((len(terms), _SCALARS + DIMENSIONS + 2 * lexicon.axes), np.float32)
    if terms:
        compared = {number for term, number in placed if term.rank}
        denying = [stretch.denies for stretch in found]
        table[:, :_SCALARS] = [
            (
                *_describe(term, lexicon),
                *setting,
                number in compared,
                denying[number],
                _weight(term, lexicon),
                number,
            )
            for (term, number), setting in zip(placed, _settings(found), strict=True)
        ]
        view = columns(table)
        view.vectors[:] = [embed(term.text)[0] for term in terms]
        for row, term in enumerate(terms):
            if term.sense.concept in lexicon.sides:
                view.sides[row] = lexicon.sides[term.sense.concept]
            if term.link or term.sense.quantity or len(term.text) == 1:
                view.vectors[row] = 0  # Symbols and numbers are equal or not, and never near.
        topic, _ = grammar.named(question.terms if question else [], lexicon)
        leanings = grammar.leanings(found, lexicon, topic)[view.stretch.astype(int)]
        own = np.array([[not term.aside] for term in terms]) & (view.sides == 0)
        view.leanings[:] = leanings * own
    return Reading(text, found, terms, table)


def mirrored(reading: Reading) -> Reading | None:
    """A law such as "more heat means more pressure" from its other end, if the text is one."""
    clause = grammar.runs(reading.stretches, LIST_GAP)[0]
    words = [word for row in clause for word in reading.stretches[row].words]
    # Words that are pushed together move as one.
    pushed = sum(bool(push) for push, _ in groupby(word.push for word in words))
    is_law = pushed and pushed + sum(_moves(word) and not word.push for word in words) > 1
    # "More of this for less of that" is a bargain, and a named subject ties a law to one end.
    is_tied = any(word.text == "for" or word.negated or word.rank for word in words) or any(
        sides.any() and not _moves(term)
        for term, sides in zip(reading.terms, columns(reading.table).sides, strict=True)
    )
    if is_tied or not is_law:
        return None
    table = reading.table.copy()
    rows = columns(table).stance == GRADED
    for name in ("sign", "turn"):
        table[rows, Columns._fields.index(name)] *= -1
    return reading._replace(table=table)


def _moves(term: Term) -> bool:
    pushes = term.sense.concept in (AMOUNT, DEGREE, "<easy>")
    return bool(term.push) or (term.sense.graded and not pushes)


@lru_cache(maxsize=50_000)
def _hash(text: str) -> int:
    return crc32(text.encode()) & 0xFFFFFF  # Small enough to be exact as a float32.


def _describe(term: Term, lexicon: Lexicon) -> tuple[int, ...]:
    stance = DENIED if term.negated else GRADED if term.push or term.sense.graded else PLAIN
    concept = term.sense.concept
    names = concept, stem(term.text), lexicon.kin.get((concept, term.sense.pole), concept)
    pushing = concept in (AMOUNT, DEGREE)
    return *map(_hash, names), term.sign, term.turn, stance, term.rank, term.aside, pushing


def _settings(found: list[Stretch]) -> Iterator[tuple[float, ...]]:
    """For each term, the columns from `lead` to `position`."""
    position = 0.0
    for stretch in found:
        position += stretch.gap
        lead, passive = (
            _LEADS.get(stretch.opener, 0),
            any(word.text == "by" for word in stretch.words),
        )
        hashes = [0, *(_hash(stem(word.text)) for word in stretch.words), 0]
        for word, before, after in zip(stretch.words, hashes, hashes[2:], strict=False):
            lead = _LEADS.get(word.text, lead)
            if word.sense.concept:
                yield lead, passive, before, after, _ENDINGS.get(word.text[-2:], 0), position


def _weight(term: Term, lexicon: Lexicon) -> float:
    if term.sense.concept in (AMOUNT, DEGREE) or stem(term.text) in lexicon.vague:
        return 0.35
    if term.sense.quantity:
        return 0.5 if term.sense.quantity in ((0, 0), (1, 0), (2, 0)) else 1.5
    if term.link or term.sense.concept in lexicon.sides:
        return 1.0
    weight = (
        0.5 if len(term.text) == 1 else min(1.0, 0.4 + 0.6 * embed(term.text)[1] / _FULL_LENGTH)
    )
    return weight / 2 if term.aside else weight
