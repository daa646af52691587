"""Lines statements up with an answer: how much of each is said, and where.

Arrays are indexed by statements' terms, statements' stretches ("parts") or whole statements, and
then by the answer's terms or its stretches ("places").
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from studyapp.grading.pairs import compare
from studyapp.grading.reading import PLAIN, Columns, Reading, columns
from studyapp.grading.rubric import Statement
from studyapp.grading.terms import Term
from studyapp.grading.vectors import Floats, Mask

Indices = NDArray[np.intp]
_REACH = 6  # Stretches on each side that can help to state something.
ASKED = 0.35  # The weight left to a term that the question gives away.


class Coverage(NamedTuple):
    """The share of each statement that is found around each place, judged three ways."""

    loose: Floats  # Its terms are somewhere near.
    grouped: Floats  # Terms that it has together are together.
    ordered: Floats  # Terms that it has in a row are in a row.


class Alignment:
    def __init__(
        self,
        statements: list[Statement],
        question: Reading,
        answer: Reading,
        commonness: Callable[[str], float],
    ) -> None:
        self.is_true = np.array([statement.is_true for statement in statements])
        self.on_card = np.array([statement.source != "deck" for statement in statements])
        self.true_on_card = self.is_true & self.on_card
        self.point_of = np.array([statement.point for statement in statements])
        terms = [term for statement in statements for term in statement.reading.terms]
        self.ours = columns(np.concatenate([each.reading.table for each in statements]))
        self.theirs = columns(answer.table)

        sizes = [len(statement.reading.terms) for statement in statements]
        self.statement_of = np.repeat(np.arange(len(sizes)), sizes)
        self.statement_starts = _starts(self.statement_of)
        self.part_starts = _starts(self.statement_of * 10_000 + self.ours.stretch.astype(np.intp))
        self.part_of = np.searchsorted(self.part_starts, np.arange(len(terms)), "right") - 1
        self.place_of = self.theirs.stretch.astype(np.intp)
        self.place_starts = _starts(self.place_of)
        self.positions = np.cumsum([stretch.gap for stretch in answer.stretches], dtype=np.float32)

        asked = columns(question.table)
        self.asked, self.repeated = _asked(self.ours, asked), _asked(self.theirs, asked)
        distinct = self._distinct(statements, asked)
        self.pairs = compare(terms, self.ours, answer.terms, self.theirs, distinct)
        self.weight = _weights(terms, self.ours, commonness)
        self.said_weight = _weights(answer.terms, self.theirs, commonness)
        self.fresh_weight = self.weight * np.where(self.asked, np.float32(ASKED), 1)

        understood = self._understood()
        self.agree_here = np.maximum(self.by_place(self.pairs.agree), understood)
        self.agree_near = self.spread(self.agree_here)
        self.related_here = np.maximum(self.by_place(self.pairs.related), understood)
        self.explained = self.by_statement(self.pairs.agree)
        self.touched = self.by_statement(self.pairs.related)
        self.coverage = Coverage(
            self.share(self.agree_near, self.fresh_weight), self._grouped(), self._ordered()
        )

    def by_place(self, by_term: Floats) -> Floats:
        return np.maximum.reduceat(by_term, self.place_starts, axis=-1)

    def by_statement(self, by_term: Floats) -> Floats:
        return np.maximum.reduceat(by_term, self.statement_starts, axis=0)

    def spread(self, here: Floats) -> Floats:
        """Lets what is found at a place count, a little less, at the places around it."""
        here = np.ascontiguousarray(here.T)
        near = here.copy()
        for step in range(1, min(_REACH, len(self.positions) - 1) + 1):
            fade = 1 / (1 + 0.45 * (self.positions[step:] - self.positions[:-step]))[:, None]
            np.maximum(near[step:], here[:-step] * fade, out=near[step:])
            np.maximum(near[:-step], here[step:] * fade, out=near[:-step])
        return near.T

    def total(self, found: Floats, weight: Floats) -> Floats:
        """For each statement, the weight of its terms that is found."""
        return np.add.reduceat(found * weight[:, None], self.statement_starts)

    def share(self, found: Floats, weight: Floats, doubt: float = 1e-6) -> Floats:
        """With `doubt`, a short statement cannot reach as high a share as a long one."""
        whole = np.add.reduceat(weight, self.statement_starts)
        return self.total(found, weight) / (whole[:, None] + doubt)

    def share_of_parts(self, found: Floats, doubt: float = 1e-6) -> Floats:
        whole = np.add.reduceat(self.weight, self.part_starts)
        parts = np.add.reduceat(found * self.weight[:, None], self.part_starts)
        return parts / (whole[:, None] + doubt)

    def _distinct(self, statements: list[Statement], question: Columns) -> Mask:
        """A text that uses both of two words means two things by them."""
        used = self.by_statement(self.ours.concept[:, None] == self.theirs.concept) > 0
        reference = np.array([statement.in_reference for statement in statements])
        used[reference] = used[reference].any(axis=0)
        asked = (np.isin(side.concept, question.concept) for side in (self.ours, self.theirs))
        distinct: Mask = used[self.statement_of] | np.outer(*asked)
        return distinct

    def _understood(self) -> Floats:
        """A statement's subject need not be named again where the answer is still on it."""
        sides = self.ours.sides[self.statement_starts]
        sides = sides / np.maximum(np.abs(sides).sum(axis=1, keepdims=True), 1)
        understood = np.zeros((len(self.weight), len(self.positions)), np.float32)
        found = self.by_place((sides @ self.theirs.leanings.T).clip(0))
        understood[self.statement_starts] = np.sqrt(found)
        return understood

    def _grouped(self) -> Floats:
        parts = self.spread(self.share_of_parts(self.agree_here))
        return self.share(parts[self.part_of], self.weight)

    def _ordered(self) -> Floats:
        agree = self.pairs.agree
        following = np.zeros_like(agree)
        following[:-1, :-1] = agree[1:, 1:]
        following[:-1, :-2] = np.maximum(following[:-1, :-2], 0.8 * agree[1:, 2:])
        has_next = np.append(np.diff(self.statement_of) == 0, False).astype(np.float32)
        # A lone term is in order by itself.
        lone = np.bincount(self.statement_of)[self.statement_of] == 1
        following[lone], has_next[lone] = 1, 1
        return self.share(self.spread(self.by_place(agree * following)), has_next, 0.3)


def best_of(values: Floats, rows: Mask) -> Floats:
    best: Floats = values[rows].max(axis=0, initial=0)
    return best


def _starts(numbers: NDArray[Any]) -> Indices:
    return np.flatnonzero(np.diff(numbers, prepend=-1))


def _asked(terms: Columns, question: Columns) -> Mask:
    """Which terms only repeat the question: the same concept, with nothing new said of it."""
    same = terms.concept[:, None] == question.concept
    alike = (terms.sign[:, None] == question.sign) & (question.stance != PLAIN)
    found: Mask = (same & (alike | (terms.stance == PLAIN)[:, None])).any(axis=1)
    return found


def _weights(terms: list[Term], table: Columns, commonness: Callable[[str], float]) -> Floats:
    """Words that much of the deck uses say less, unless they are among its opposites."""
    common = np.array([commonness(term.sense.concept) for term in terms], np.float32)
    pointed = table.sides.any(axis=1) | (table.stance != PLAIN)
    discount: Floats = np.where(pointed, np.float32(0.5), 1.5) * np.minimum(common, 0.4)
    return table.weight * (1 - discount)
