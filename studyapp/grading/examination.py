"""Gathers every measure of an answer that has been lined up with a card's statements."""

from typing import NamedTuple

import numpy as np

from studyapp.grading import padding
from studyapp.grading.alignment import Alignment, Indices
from studyapp.grading.encounters import SEATS, encounters
from studyapp.grading.judge import Evidence
from studyapp.grading.point_signs import PointSigns, overall_signs, point_signs
from studyapp.grading.quotation import Quotation, quotation
from studyapp.grading.reading import Reading
from studyapp.grading.rubric import Rubric, Statement
from studyapp.grading.slips import slips, strays
from studyapp.grading.vectors import Floats, Mask


class Examination(NamedTuple):
    rubric: Rubric
    answer: Reading
    statements: list[Statement]
    evidence: Evidence
    points: PointSigns
    overall: Floats
    quoted: Quotation
    nearness: Floats  # Of each statement to each term typed.
    # For each term typed:
    slips: Mask
    strays: Floats
    stray_statements: Indices
    needs_a_person: bool = False  # It is at best unsure.


def examine(
    found: Alignment, rubric: Rubric, answer: Reading, statements: list[Statement]
) -> Examination:
    met, points = encounters(found), point_signs(found, rubric)
    overall = overall_signs(found, rubric.question)
    evidence = Evidence(
        _with_mode(np.hstack([met.measures, np.eye(len(SEATS), dtype="f")[met.kinds]]), rubric),
        met.columns * len(SEATS) + met.kinds,
        np.where(found.is_true, found.point_of, -1)[met.statements],
        _with_mode(met.terms, rubric),
        answer.clauses(),
        np.zeros(len(met.terms), np.intp),
        _with_mode(points.measures, rubric),
        np.array([not point.extra for point in rubric.points]),
        np.zeros(len(rubric.points), np.intp),
        _with_mode(np.append(overall, padding.shape(answer, rubric))[None], rubric),
    )
    return Examination(
        rubric,
        answer,
        statements,
        evidence,
        points,
        overall,
        quotation(answer, rubric),
        met.nearness,
        slips(found, rubric, answer),
        *strays(found),
    )


def _with_mode(measures: Floats, rubric: Rubric) -> Floats:
    """The judge asks less of an answer when the card gives it less to go on."""
    return np.hstack([measures, np.full((len(measures), 1), rubric.is_derived)], dtype=np.float32)
