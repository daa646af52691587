"""Measures of whether each term typed makes something false, for a judge to weigh.

A term is suspect if it goes against a true statement or completes a false one, and is cleared
by the reverse. Each method here takes one view of that, and gives its measures for and against.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from studyapp.grading.alignment import Alignment, Indices, best_of
from studyapp.grading.judges import measures
from studyapp.grading.reading import PLAIN
from studyapp.grading.rubric import Rubric
from studyapp.grading.vectors import Floats

_COUPLE_REACH = 7  # Terms.
_SHARPNESS = 15  # How fast a statement's say falls as it is further from what was typed.


class ReversalSigns(NamedTuple):
    """A row for each term of the answer."""

    measures: Floats  # Laid out by `judges.measures`.
    statements: Indices  # The true statement that it goes against, or the false one that it makes.
    strays: Floats  # How nearly it makes a false statement from another card, from 0 to 1.


class _Case(NamedTuple):
    suspect: list[NDArray[Any]]
    sound: list[NDArray[Any]]


def reversal_signs(found: Alignment, rubric: Rubric) -> ReversalSigns:
    views = _Views(found)
    cases = views.opposition(), views.couples(), views.votes(), views.assertion(), views.coverage()
    suspect = [sign for case in cases for sign in case.suspect]
    sound = [sign for case in cases for sign in case.sound]
    table = measures(suspect, sound, views.setting()).T
    return ReversalSigns(table, views.blame(rubric), views.strays())


class _Views:
    def __init__(self, found: Alignment) -> None:
        self.found = found
        self.place = found.place_of
        self.true, self.false = found.is_true & found.on_card, ~found.is_true & found.on_card
        self.deck_true = found.is_true & ~found.on_card
        self.deck_false = ~found.is_true & ~found.on_card
        statement_of = found.statement_of

        # How well a statement fits around a term if disagreements are overlooked, and as it stands.
        self.related = found.spread(found.related_here)
        self.topical = found.share(self.related, found.weight, 0.5)
        self.local = found.share_of_parts(found.related_here, 0.5)[found.part_of]
        loose_fit = ((self.topical[statement_of] + self.local) / 2) ** 2
        agreed = found.share(found.agree_near, found.weight, 0.5)[statement_of]
        fit = ((agreed + found.share_of_parts(found.agree_here, 0.5)[found.part_of]) / 2) ** 2
        self.support = found.by_statement(found.pairs.agree * fit[:, self.place])

        # A conflict matters less where the statement has another term that agrees.
        self.conflict = found.pairs.conflicts.strongest()
        self.opposing = (loose_fit * (1 - 0.8 * found.agree_here))[:, self.place]
        opposed = self.conflict * self.opposing * (1 - 0.7 * found.explained[statement_of])
        self.against = found.by_statement(opposed)
        self.row = np.where(self.true[statement_of, None], opposed, -1).argmax(axis=0)
        self.denied = statement_of[self.row]

        # The share of each place that each statement accounts for.
        touched = found.by_statement(found.pairs.related) * found.said_weight
        self.precision = np.add.reduceat(touched, found.place_starts, axis=1)
        self.precision /= np.add.reduceat(found.said_weight, found.place_starts)
        self.lacking = found.by_statement((1 - found.agree_near) * found.weight[:, None])

    def opposition(self) -> _Case:
        """The true statement that the term most goes against."""
        found, row, denied, place = self.found, self.row, self.denied, self.place
        pair = row, np.arange(len(row))
        unrelated = found.by_statement((1 - self.related) * found.weight[:, None])
        suspect = [
            *(kind[pair] * self.opposing[pair] for kind in found.pairs.conflicts),
            best_of(self.against, self.true),
            np.tanh((self.against[self.true] ** 2).sum(axis=0)),
            best_of(self.against, self.deck_true),
            *(self.topical[denied, place], self.local[row, place], self.precision[denied, place]),
            found.said_weight,
        ]
        sound = [
            *(best_of(self.against, rows) for rows in (self.false, self.deck_false)),
            *(found.agree_near[row, place], found.coverage.loose.max(axis=1)[denied]),
            *(unrelated[denied, place], found.point_of[denied] < 0),
        ]
        return _Case(suspect, sound)

    def assertion(self) -> _Case:
        """The false statement that the term most helps to make."""
        found, place, loose = self.found, self.place, self.found.coverage.loose
        made = np.where(self.false[:, None], self.support, -1).argmax(axis=0)
        right_versions = (found.point_of[:, None] == found.point_of[made]) & self.true[:, None]
        any_false = self.false.any()
        suspect = [
            *(best_of(self.support, rows) for rows in (self.false, self.deck_false)),
            any_false * self.precision[made, place],
        ]
        sound = [
            *(best_of(self.support, rows) for rows in (self.true, self.deck_true)),
            np.tanh((self.support[self.true] ** 2).sum(axis=0)),
            best_of(found.explained, self.true),
            any_false * self.lacking[made, place],
            any_false * (found.by_statement(found.ours.denying)[made] != found.theirs.denying),
            any_false * (loose[:, place] * right_versions).max(axis=0),
            any_false * (loose.max(axis=1)[:, None] * right_versions).max(axis=0),
        ]
        return _Case(suspect, sound)

    def coverage(self) -> _Case:
        """Whether the term's place comes closer to false statements than to true ones."""
        views, support = self.found.coverage, self.found.by_place(self.support)
        suspect = [best_of(view, rows) for view in views for rows in (self.false, self.deck_false)]
        sound = [best_of(view, self.true) for view in (*views, support)]
        return _Case(*([sign[self.place] for sign in signs] for signs in (suspect, sound)))

    def votes(self) -> _Case:
        """The statements nearest to the term's place vote on it, and so do the nearest terms."""
        found = self.found
        near = self.topical * (0.4 + 0.6 * self.precision)
        near[~found.on_card] *= 0.8
        weight = np.minimum(1, 2 * found.weight)[:, None]
        broken = found.by_statement(found.by_place(self.conflict) * (1 - found.agree_here) * weight)
        kept = (1 - broken) * (1 - self.lacking)
        say, is_true = _says(near), found.is_true[:, None]
        false_place = (say * np.where(is_true, broken, kept)).sum(axis=0)[self.place]
        true_place = (say * np.where(is_true, kept, broken)).sum(axis=0)[self.place]

        say = _says(
            found.pairs.related * (near[found.statement_of] + self.local)[:, self.place] / 2
        )
        truth = found.is_true[found.statement_of].astype(np.float32)
        against, along = say * self.conflict, say * found.pairs.agree
        return _Case(
            [false_place, truth @ against, (1 - truth) @ along],
            [true_place, truth @ along, (1 - truth) @ against],
        )

    def couples(self) -> _Case:
        """Whether the term and a neighbour make a couple that the card denies and never affirms.

        "More heat, less pressure" is one, although each half appears in some true statement.
        """
        found = self.found
        matches = found.by_statement(found.pairs.matches) ** 2
        reverses = found.by_statement(found.pairs.reverses) ** 2 * (1 - matches)
        weight, where = np.minimum(found.said_weight * 1.2, 1), found.positions[self.place]
        points = self.true & (found.point_of >= 0)
        signs = np.zeros((4, len(weight)), np.float32)
        for step in range(1, min(_COUPLE_REACH, len(weight) - 1) + 1):
            first, second = slice(None, -step), slice(step, None)
            bond = weight[first] * weight[second] * (1 - (where[second] - where[first])).clip(0)
            bond *= (found.theirs.concept[first] != found.theirs.concept[second]) * 0.96**step
            both = matches[:, first] * matches[:, second]
            unaffirmed = [bond * (1 - best_of(both, rows)) for rows in (points, found.is_true)]
            asserted = best_of(both, self.false)
            for turned, kept in ((first, second), (second, first)):
                denied = best_of(reverses[:, turned] * matches[:, kept], points)
                now = [case * each for case in (denied, asserted) for each in unaffirmed]
                np.maximum(signs[:, turned], now, out=signs[:, turned])
        return _Case(list(signs), [])

    def setting(self) -> list[NDArray[Any]]:
        """How much of the opposed statement is flipped, whether the term leans, and the length."""
        found, conflicts = self.found, self.found.pairs.conflicts
        flipped = found.by_place(np.maximum(conflicts.direction, conflicts.value))
        pointed = (found.ours.stance != PLAIN) * found.weight
        flips = found.total(flipped * (1 - found.agree_here), pointed)[self.denied, self.place]
        length = np.full(len(flips), np.tanh(len(flips) / 30))
        return [np.tanh(flips), found.theirs.stance != PLAIN, length]

    def blame(self, rubric: Rubric) -> Indices:
        """Of statements that are about equally at issue, a core key point is shown."""
        found = self.found
        # The last entry is for statements of no key point, whose number is -1.
        priority = np.array([0.7 if point.extra else 1 for point in rubric.points] + [0.5])
        blame = np.where(found.is_true[:, None], self.against, self.support)
        blame[self.deck_false] += self.support[self.deck_false] * 3 * (self.strays() > 0.7)
        # Where nothing is much at issue, the card's own nearest statement is the one to show.
        blame[found.on_card] += 0.1 * self.topical[found.on_card][:, self.place]
        blamed: Indices = (blame * priority[found.point_of, None]).argmax(axis=0)
        return blamed

    def strays(self) -> Floats:
        """Only an aside counts: where the answer is on its own card, that card decides."""
        found = self.found
        said = found.by_place(found.pairs.agree)
        lacking = found.by_statement((1 - found.spread(said)) * found.weight[:, None])
        made = (found.share(said, found.weight) + 1 - lacking) / 2
        made *= np.minimum(1, self.precision + 0.3)
        false, true = (best_of(made, rows) for rows in (self.deck_false, found.is_true))
        is_aside = best_of(made, self.true) < 0.5
        return (false * (false > true + 0.1) * is_aside)[self.place]


def _says(nearness: Floats) -> Floats:
    """Shares each column's vote among its rows, mostly to the nearest; far rows abstain."""
    heed = np.exp(_SHARPNESS * (nearness - nearness.max(axis=0)))
    says: Floats = nearness * heed / heed.sum(axis=0)
    return says
