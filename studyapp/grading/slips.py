"""Small changes to a true statement that are never passed, however well the rest of it matches."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from studyapp.grading.alignment import Alignment, Indices, best_of
from studyapp.grading.reading import Reading
from studyapp.grading.rubric import Rubric
from studyapp.grading.vectors import Floats, Mask

_SAME = 0.9
_WORD = re.compile(r"\w+")
_LISTED = re.compile(r"(?:, \w+)*(?:,|,? and|,? or)?(?: an?| the)? ")


def slips(found: Alignment, rubric: Rubric, answer: Reading) -> Mask:
    """The terms typed that change a value, have changed places, or hedge, as "up or down" does."""
    slipped = _miswritten(found, found.true_on_card[found.statement_of])
    for at, (first, second) in enumerate(pairwise(answer.terms)):
        couple = first.sense.concept, second.sense.concept
        if couple[0] == couple[1] and first.sign != second.sign and couple not in rubric.couples:
            slipped[at] |= answer.text[first.end : second.start] == " or "
    slipped |= _excepted(rubric, answer)[found.place_of]
    reference = " ".join(each.reading.text for each in rubric.statements if each.in_reference)
    for text in (reference, *(point.text for point in rubric.points)):
        if (start := _exchanged(text, answer.text)) is not None:
            distances = [abs(term.start - start) for term in answer.terms]
            slipped[np.argmin(distances)] = True
    return slipped


def _excepted(rubric: Rubric, answer: Reading) -> Mask:
    """The stretches with "unless" for the card's "if", or the reverse, and no denial to undo it."""
    true = (each.reading for each in rubric.statements if each.is_true)
    known = {condition for reading in true for condition in _conditions(reading)}
    turned = (
        (not excepts, *rest) in known and (excepts, *rest) not in known
        for excepts, *rest in _conditions(answer)
    )
    return np.array([False, *turned])


def _conditions(reading: Reading) -> Iterator[tuple[object, ...]]:
    for before, each in pairwise(reading.stretches):
        yield each.excepts, before.denies, *((term.sense.concept, term.sign) for term in each.terms)


def _miswritten(found: Alignment, true: Mask) -> Mask:
    conflicts, matches = found.pairs.conflicts, found.pairs.matches
    unsaid = matches.max(axis=1, keepdims=True) < _SAME
    unwritten = (best_of(matches, true) < _SAME) & ~found.repeated
    is_symbol = ~found.theirs.vectors.any(axis=1)
    changed = ((conflicts.value > 0) & unwritten) | ((conflicts.rank > 0) & is_symbol)
    fits = found.share_of_parts(found.related_here, 0.5)[found.part_of] > 0.65
    miswritten: Mask = (changed & fits[:, found.place_of] & true[:, None] & unsaid).any(axis=0)
    return miswritten


def _exchanged(true: str, said: str) -> int | None:
    """Where a copy of a text has two words in each other's places, other than in a list.

    It reads small words too, so it sees what the judge cannot: "HAVING" swapped with "WHERE".
    """
    if not 0.6 < len(said) / (len(true) + 1) < 1.6:
        return None
    places = list(_WORD.finditer(said))
    ours, theirs = _WORD.findall(true.casefold()), [word[0].casefold() for word in places]
    edits = [edit for edit in Levenshtein.editops(ours, theirs) if edit.tag == "replace"]
    if len(edits) != 2:
        return None
    (one, first), (other, second) = ((edit.src_pos, edit.dest_pos) for edit in edits)
    is_exchange = (ours[one], ours[other]) == (theirs[second], theirs[first])
    is_list = _LISTED.fullmatch(said[places[first].end() : places[second].start()])
    return places[first].start() if is_exchange and not is_list else None


def strays(found: Alignment) -> tuple[Floats, Indices]:
    """How nearly each term makes a false statement of another card, from 0 to 1, and which.

    Only an aside counts: where the answer is on its own card, that card decides.
    """
    said = found.by_place(found.pairs.agree)
    lacking = found.by_statement((1 - found.spread(said)) * found.weight[:, None])
    touched = found.touched * found.said_weight
    precision = np.add.reduceat(touched, found.place_starts, axis=1)
    precision /= np.add.reduceat(found.said_weight, found.place_starts)
    made = (found.share(said, found.weight) + 1 - lacking) / 2 * np.minimum(1, precision + 0.3)
    strayed = made * (~found.is_true & ~found.on_card)[:, None]
    false, true = strayed.max(axis=0), best_of(made, found.is_true)
    is_aside = best_of(made, found.true_on_card) < 0.5
    chances = false * (false > true + 0.1) * is_aside
    return chances[found.place_of], strayed.argmax(axis=0)[found.place_of]


def lacks_names(rubric: Rubric, answer: Reading) -> bool:
    """Whether the reference names people or places, and the answer names none of them."""
    names = {
        term.sense.concept
        for statement in rubric.statements
        for term in statement.reading.terms
        if term.start
        and len(term.text) > 2
        and statement.reading.text[term.start : term.end].istitle()
    } - set(rubric.question.concepts)
    return 0 < len(names) < 4 and names.isdisjoint(answer.concepts)
