"""Small changes to a true statement that are never passed, however well the rest of it matches."""

import numpy as np

from studyapp.grading.alignment import Alignment, best_of
from studyapp.grading.reading import Reading
from studyapp.grading.rubric import Rubric
from studyapp.grading.vectors import Floats, Mask

_SAME = 0.9


def slips(found: Alignment) -> Mask:
    """The terms typed that change a value, or that have changed places with another."""
    true = (found.is_true & found.on_card)[found.statement_of]
    return _miswritten(found, true) | _swapped(
        found, true & (found.point_of >= 0)[found.statement_of]
    )


def _miswritten(found: Alignment, true: Mask) -> Mask:
    conflicts, matches = found.pairs.conflicts, found.pairs.matches
    unsaid = matches.max(axis=1, keepdims=True) < _SAME
    unwritten = (best_of(matches, true) < _SAME) & ~found.repeated
    is_symbol = ~found.theirs.vectors.any(axis=1)
    changed = ((conflicts.value > 0) & unwritten) | ((conflicts.rank > 0) & is_symbol)
    fits = found.share_of_parts(found.related_here, 0.5)[found.part_of] > 0.65
    miswritten: Mask = (changed & fits[:, found.place_of] & true[:, None] & unsaid).any(axis=0)
    return miswritten


def _swapped(found: Alignment, true: Mask) -> Mask:
    """As in "cats bark and dogs purr": each has the other's neighbour, and has lost its own."""
    same = (found.pairs.matches >= _SAME) & true[:, None]
    same &= np.outer(found.ours.weight > 0.5, found.theirs.weight > 0.5)
    joined = np.outer(np.diff(found.part_of) == 0, np.diff(found.place_of) == 0)
    in_slot = np.zeros_like(same)
    in_slot[:-1, :-1] = same[1:, 1:] & joined
    in_slot[1:, 1:] |= same[:-1, :-1] & joined
    at_home = (same & in_slot).any(axis=0)
    swapped = np.zeros_like(at_home)
    moved, intruding = same & ~at_home, in_slot & ~same & ~at_home
    for statement in np.unique(found.statement_of[intruding.any(axis=1)]):
        rows = found.statement_of == statement
        # Whether the statement's first term stands where its second belongs.
        stands_for: Floats = moved[rows].astype(np.float32) @ intruding[rows].T
        apart = np.not_equal.outer(found.part_of[rows], found.part_of[rows])
        swapped |= moved[rows][(stands_for * stands_for.T * apart).any(axis=1)].any(axis=0)
    return swapped


def lacks_names(rubric: Rubric, answer: Reading) -> bool:
    """Whether the reference names people or places, and the answer names none of them."""
    names = {
        term.sense.concept
        for statement in rubric.statements
        for term in statement.reading.terms
        if term.start
        and len(term.text) > 2
        and statement.reading.text[term.start : term.end].istitle()
    } - {term.sense.concept for term in rubric.question.terms}
    return 0 < len(names) < 4 and names.isdisjoint(term.sense.concept for term in answer.terms)
