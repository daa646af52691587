"""Finds where an answer says a card's own statements word for word, which needs no judging."""

from typing import NamedTuple

import numpy as np

from studyapp.grading.reading import Reading
from studyapp.grading.rubric import Rubric
from studyapp.grading.vectors import Mask


class Quotation(NamedTuple):
    points: frozenset[int]  # Those with a wording that is quoted whole.
    terms: Mask  # Those of the answer that are part of a quotation.


def quotation(answer: Reading, rubric: Rubric) -> Quotation:
    said = _clauses(answer)
    points, quoted = set(), np.zeros(len(said), bool)
    for statement in rubric.statements:
        # A lone word may be a label or part of a list, and is left to the judge.
        if statement.is_true and len(statement.reading.terms) > 1:
            ours = _clauses(statement.reading)
            for start in (at for at, clause in enumerate(said) if clause == ours[0]):
                if said[start : start + len(ours)] == ours:
                    points.add(statement.point)
                    quoted[start : start + len(ours)] = True
    sizes = [len(stretch.terms) for stretch in answer.stretches]
    return Quotation(frozenset(points - {-1}), quoted.repeat(sizes))


def _clauses(reading: Reading) -> list[tuple[bool, list[str]]]:
    return [(each.excepts, [word.text for word in each.words]) for each in reading.stretches]
