"""Compares every term of some statements (rows) with every term of an answer (columns)."""

import unicodedata
from functools import reduce
from typing import NamedTuple

import numpy as np

from studyapp.grading.reading import DENIED, GRADED, PLAIN, Columns
from studyapp.grading.terms import Term
from studyapp.grading.thesaurus import kinship
from studyapp.grading.tokens import Quantity
from studyapp.grading.vectors import Floats, Mask


class Conflicts(NamedTuple):
    """The ways in which two terms can be about one thing and yet disagree, each from 0 to 1."""

    direction: Floats  # "High cost" and "low cost".
    denial: Floats  # "Needs water" and "needs no water".
    hint: Floats  # "Cuts cost" and "cost".
    rival: Floats  # One of the deck's opposites for the other.
    subject: Floats  # The same thing, said of opposite subjects.
    rank: Floats  # "A beats B" and "B beats A".
    value: Floats  # Another number, or another formula.
    contrary: Floats  # Opposites in some sense of the words: "absorb" and "release".


class Pairs(NamedTuple):
    related: Floats  # About the same thing, whether or not they agree.
    agree: Floats
    matches: Floats  # They say the same, whatever they are said of.
    reverses: Floats  # They say the opposite, whatever they are said of.
    cosine: Floats
    same: Mask  # They have one concept.
    sibling: Floats  # They are alike, but distinct: "mitosis" and "meiosis".
    conflicts: Conflicts


def compare(
    terms: list[Term], ours: Columns, said: list[Term], theirs: Columns, distinct: Mask
) -> Pairs:
    """Terms that are known to be `distinct` are not taken for each other, however alike."""
    same = ours.concept[:, None] == theirs.concept
    cosine, kin = ours.vectors @ theirs.vectors.T, kinship(terms, said) * ~same
    near = np.clip((cosine - 0.2) * 1.5, 0, 0.85)
    near = np.where(kin, np.maximum(near, np.float32(0.7)), near)
    near = np.maximum(near, np.float32(0.8) * (ours.kin[:, None] == theirs.kin))
    sibling = near * (distinct & ~same)
    near -= np.float32(0.75) * sibling
    rival = (ours.sides @ theirs.sides.T < 0).astype(np.float32)
    equal, unequal = _values(terms, said)
    alike = np.where(same, 0.93 + np.float32(0.07) * (ours.stem[:, None] == theirs.stem), near)
    alike = np.maximum(alike * (1 - rival), equal)

    opposed = np.where(same, np.outer(ours.sign, theirs.sign), np.outer(ours.turn, theirs.turn)) < 0
    # An opposite that is denied or turned down says the same: "not cheap" and "dear".
    contrary = (kin < 0) & ~opposed & (rival == 0)
    opposed &= (kin >= 0) | (rival > 0)
    alike *= ~contrary
    # Between two comparisons the ranks decide: "A is more than B" is "B is less than A".
    stances = (3 * ours.stance[:, None] + theirs.stance).astype(np.intp)
    ranks = np.outer(ours.rank, theirs.rank)
    by_sign = np.outer(ours.compared, theirs.compared) == 0
    opposed &= by_sign | ((ranks != 0) & (stances == 3 * GRADED + GRADED))
    direction, denial, hint, kept = (table[stances] for table in _WHEN_OPPOSED)
    # Where a denial falls depends on word order, so two stretches that both deny do not conflict.
    both_deny = np.outer(ours.denying, theirs.denying)
    one_denies = (ours.denying[:, None] != theirs.denying) & (stances == PLAIN)
    kept = np.maximum(kept, 0.9 * both_deny * denial)
    denial = denial * (1 - both_deny)
    clash, doubled = _clashes(ours.leanings, theirs.leanings)
    clash *= by_sign
    outranked = (ranks < 0) & ~opposed

    # Two reversals at once make a different statement, not a false one.
    reversed_sign = alike * opposed * (1 - clash) * ~doubled * (ranks >= 0)
    conflicts = Conflicts(
        reversed_sign * direction,
        reversed_sign * denial,
        reversed_sign * hint,
        rival * ~opposed * (1 - clash) * ~doubled * by_sign,
        alike * ~opposed * clash,
        alike * outranked,
        unequal * ~opposed,
        contrary * np.float32(0.85),
    )
    agree = np.where(
        opposed,
        np.maximum(alike * np.maximum(kept, clash / 2), 0.6 * rival * denial),
        alike * _WHEN_ALIGNED[stances] * (1 - np.maximum(clash, doubled * np.float32(0.7))),
    )
    related = reduce(np.maximum, (alike, rival, unequal, conflicts.contrary))
    agree *= ~outranked * (1 - np.float32(0.15) * one_denies)
    matches = alike * ~opposed * ~outranked * _WHEN_ALIGNED[stances]
    reverses = np.where(opposed, alike * (direction + denial), np.maximum(rival * by_sign, unequal))
    reverses = reduce(np.maximum, (reverses, conflicts.rank, conflicts.contrary))
    return Pairs(related, agree, matches, reverses, cosine, same, sibling, conflicts)


def _by_stances(values: dict[tuple[int, int], float], otherwise: float = 0.0) -> Floats:
    stances = PLAIN, GRADED, DENIED
    pairs = [(ours, theirs) for ours in stances for theirs in stances]
    return np.array([values.get(pair, otherwise) for pair in pairs], np.float32)


_HINTS = (PLAIN, GRADED), (GRADED, PLAIN), (PLAIN, PLAIN), (DENIED, DENIED)
_WHEN_OPPOSED = (
    _by_stances(dict.fromkeys([(GRADED, GRADED), (GRADED, DENIED), (DENIED, GRADED)], 1)),
    _by_stances(dict.fromkeys([(PLAIN, DENIED), (DENIED, PLAIN)], 1)),
    _by_stances(dict.fromkeys(_HINTS[:2], 1)),
    _by_stances(dict.fromkeys(_HINTS, 0.55)),
)
_WHEN_ALIGNED = _by_stances({(GRADED, PLAIN): 0.75, (PLAIN, GRADED): 0.9}, 1)


def _clashes(ours: Floats, theirs: Floats) -> tuple[Floats, Mask]:
    """How surely two terms have opposite subjects on one axis, and whether they do on several."""
    ours, theirs = np.hstack([ours, -ours]).clip(0), np.hstack([-theirs, theirs]).clip(0)
    count = (ours > 0.7).astype(np.float32) @ (theirs > 0.7).astype(np.float32).T
    doubled = count > 1
    return np.sqrt(np.minimum(ours @ theirs.T, 1)) * ~doubled, doubled


def _values(terms: list[Term], said: list[Term]) -> tuple[Floats, Floats]:
    """Where numbers are equal, and where numbers or pieces of formulas are at odds."""
    equal, unequal = np.zeros((2, len(terms), len(said)), np.float32)
    theirs = [
        (at, term)
        for at, term in enumerate(said)
        if term.link or term.sense.quantity or _is_letter(term)
    ]
    for row, term in enumerate(terms if theirs else ()):
        if quantity := term.sense.quantity:
            for column, other in theirs:
                if value := other.sense.quantity:
                    if quantity.matches(value) or _rounds_to(quantity, value):
                        equal[row, column] = 1
                    elif bool(quantity.slack) == bool(value.slack):
                        unequal[row, column] = 1 if quantity.slack else 0.6
        elif _is_letter(term):
            letter = unicodedata.normalize("NFD", term.text)[0]
            for column, other in theirs:
                if other.text != term.text and _is_letter(other):  # As y differs from ŷ.
                    unequal[row, column] = unicodedata.normalize("NFD", other.text)[0] == letter
        elif term.link:
            for column, other in theirs:
                unequal[row, column] = bool(other.link and _links_differ(term.link, other.link))
    return equal, unequal


def _rounds_to(*numbers: Quantity) -> bool:
    """As 273.15 does to 273. With smaller whole numbers, the decimals matter."""
    whole, rounded = sorted(numbers, key=lambda number: number.slack)
    return not whole.slack and abs(whole.value) >= 100 and round(rounded.value) == whole.value


def _is_letter(term: Term) -> bool:
    return len(term.text) == 1 and term.text.isalpha()


def _links_differ(ours: tuple[str, str, str], theirs: tuple[str, str, str]) -> bool:
    """As a/b differs from b/a and from a*b, and k = n from k = 1."""
    if ours[1] == theirs[1] == "=":
        return ours[0] == theirs[0] and ours[2] != theirs[2]
    of_a_kind = {ours[1], theirs[1]} in ({"+", "-"}, {"*", "/"}, {ours[1]})
    return of_a_kind and ours != theirs and {ours[0], ours[2]} == {theirs[0], theirs[2]}
