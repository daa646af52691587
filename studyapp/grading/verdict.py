"""From the measures of an answer to its marks."""

from typing import NamedTuple

import numpy as np

from studyapp.grading.judges import Judges
from studyapp.grading.marks import Marks, PointMark, Status, Verdict
from studyapp.grading.point_signs import PointSigns
from studyapp.grading.reading import Reading
from studyapp.grading.reversal_signs import ReversalSigns
from studyapp.grading.rubric import Rubric, Statement
from studyapp.grading.vectors import Floats, Mask


class Limits(NamedTuple):
    """Chances at which the marker commits itself. Between each pair, it is unsure."""

    hit: float
    missed: float
    backwards: float
    sound: float
    wrong: float  # A point that is backwards makes the whole answer wrong from here on.


KEYED = Limits(hit=0.5, missed=0.2, backwards=0.55, sound=0.2, wrong=0.55)
PLAIN = Limits(hit=0.65, missed=0.25, backwards=0.55, sound=0.45, wrong=0.68)
_NEARLY_A_STRAY, _A_STRAY = 0.72, 0.9
_MOST_WHEN_FAULTY, _MOST_WHEN_UNSURE = 0.4, 0.8
_NO_MARKS_TO_FULL = 0.45, 0.99  # The worth judge seldom strays outside these.


class Examination(NamedTuple):
    rubric: Rubric
    answer: Reading
    statements: list[Statement]
    points: PointSigns
    reversals: ReversalSigns
    overall: Floats
    slips: Mask
    is_word_list: bool
    needs_a_person: bool  # It is at best unsure.

    @property
    def summary(self) -> Floats:
        """Every measure, gathered over the whole answer."""
        points, terms = self.points.measures, self.reversals.measures
        return np.concatenate([self.overall, terms.max(0), points.mean(0), points.min(0)])


def decide(found: Examination, judges: Judges) -> Marks:
    derived = found.rubric.is_derived
    limits = PLAIN if derived else KEYED
    core = [not point.extra for point in found.rubric.points]
    made = (1 - judges.missed.chances(found.points.measures)) * found.points.grounds**2
    # The judge is fitted to core points, which a good answer is far likelier to make than extras.
    made = np.where(core, made, made**3)
    marks = [_point(found, number, chance, limits) for number, chance in enumerate(made)]
    doubts = _doubts(found, judges, limits)
    _mark_reversals(found, doubts, limits, marks)

    worst = float(doubts.max())
    if derived:
        score = float(np.interp(judges.worth.chances(found.overall), _NO_MARKS_TO_FULL, (0, 1)))
        surety = float(judges.right.chances(found.summary))
    else:
        score, surety = _credit(marks, made), float(made[core].min())
    verdict: Verdict
    if worst >= limits.wrong:
        verdict, score = "wrong", min(score, _MOST_WHEN_FAULTY)
    elif found.is_word_list:
        verdict, score = ("unsure" if score > 0.3 else "wrong"), min(score, _MOST_WHEN_FAULTY)
        marks = [m._replace(status="unsure") if m.status == "hit" else m for m in marks]
    elif surety >= limits.hit and worst < limits.sound and not found.needs_a_person:
        verdict = "correct"
    elif surety >= limits.missed or (derived and score >= _MOST_WHEN_FAULTY):
        verdict, score = "unsure", min(score, _MOST_WHEN_UNSURE)
    else:
        verdict = "partial" if any(mark.status == "hit" for mark in marks) else "wrong"
    if derived and verdict == "correct":
        # The answer as a whole will do, so the sentences that it leaves out were not needed.
        best = int(made.argmax())
        marks[best] = _point(found, best, 1, limits)
        marks = [mark._replace(extra=mark.status != "hit") for mark in marks]
    return Marks(verdict, round(score, 3), tuple(marks))


def _doubts(found: Examination, judges: Judges, limits: Limits) -> Floats:
    """For each term, the chance that it makes something false. Plain cases need no judge."""
    signs = found.reversals
    judge = judges.reversed_plain if found.rubric.is_derived else judges.reversed
    suspect = found.slips | (signs.strays >= _NEARLY_A_STRAY)
    at_least = np.where(signs.strays >= _A_STRAY, limits.backwards, suspect * limits.sound)
    return np.maximum(judge.chances(signs.measures), at_least)


def _point(found: Examination, number: int, chance: float, limits: Limits) -> PointMark:
    point = found.rubric.points[number]
    status: Status = "hit" if chance >= limits.hit else "unsure"
    if chance < limits.missed:
        return PointMark(point.text, "missed", "", point.extra)
    return PointMark(point.text, status, _quote(found, found.points.places[number]), point.extra)


def _quote(found: Examination, place: int) -> str:
    return found.answer.quote(*found.answer.clause_around(int(place)))


def _mark_reversals(
    found: Examination, doubts: Floats, limits: Limits, marks: list[PointMark]
) -> None:
    """Overrules the points that are reversed, and adds other statements that are, worst first."""
    places = [at for at, stretch in enumerate(found.answer.stretches) for _ in stretch.terms]
    blamed: set[int] = set()
    overruled: set[str] = set()
    for term in np.argsort(-doubts):
        if doubts[term] < limits.sound:
            break
        statement = found.statements[found.reversals.statements[term]]
        if places[term] in blamed or statement.teaches in overruled:
            continue
        first, last = found.answer.clause_around(places[term])
        blamed.update(range(first, last + 1) if statement.point < 0 else [places[term]])
        overruled.add(statement.teaches)
        status: Status = "backwards" if doubts[term] >= limits.backwards else "unsure"
        solver = statement.solver if status == "backwards" else ""
        mark = PointMark(statement.teaches, status, _quote(found, places[term]), True, solver)
        if statement.point < 0:
            marks.append(mark)
        else:
            marks[statement.point] = mark._replace(extra=marks[statement.point].extra)


def _credit(marks: list[PointMark], made: Floats) -> float:
    """The share of core points that are hit; one that is unsure earns part."""
    credits = [
        {"hit": 1, "unsure": min(float(chance), 0.5)}.get(mark.status, 0)
        for mark, chance in zip(marks, made, strict=False)
        if not mark.extra
    ]
    return sum(credits) / len(credits)
