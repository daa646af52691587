"""Measures of how far an answer makes each key point, for a judge to weigh."""

from typing import NamedTuple

import numpy as np

from studyapp.grading.alignment import ASKED, Alignment, Indices, best_of
from studyapp.grading.reading import Reading, columns
from studyapp.grading.rubric import Rubric
from studyapp.grading.vectors import Floats, units


class PointSigns(NamedTuple):
    """A row for each key point."""

    measures: Floats
    places: Indices  # Where the answer comes closest to it.
    grounds: Floats  # From 0 to 1: whether any of its own words are there at all.


def point_signs(found: Alignment, rubric: Rubric) -> PointSigns:
    core = np.array([not point.extra for point in rubric.points])
    lines = found.point_of == np.arange(len(core))[:, None]
    wordings = lines & found.is_true
    loose = found.coverage.loose
    covers = np.array([best_of(loose, rows) for rows in wordings])
    best = covers.max(axis=1)
    closeness = _closeness(found)
    lacking = found.by_statement((1 - found.agree_near) * found.fresh_weight[:, None])

    # How much each term typed speaks for each point, and for that point alone.
    said = found.said_weight * ~found.repeated
    echoes = np.array([best_of(found.explained, rows) for rows in wordings]) ** 2
    own = echoes * echoes / (echoes.sum(axis=0) + 1e-6)
    pooled, exclusive = (np.tanh(_around(found, each * said) / 3) for each in (echoes, own))
    relevant = best_of(found.explained, found.true_on_card) ** 2 @ said

    # How much of the answer is closer to other cards than to this one.
    ours, theirs = (
        best_of(found.coverage.grouped, rows) for rows in (found.on_card, ~found.on_card)
    )
    off_card = (theirs - ours).clip(0)[found.place_of] @ said / (said.sum() + 0.5)

    places = (covers + 0.3 * pooled).argmax(axis=1)
    table = []
    for number, (rows, place) in enumerate(zip(wordings, places, strict=True)):
        ranked = np.sort(loose[rows].max(axis=1))[::-1] if rows.any() else np.zeros(1)
        others = np.arange(len(core)) != number
        fellows = best[core & others]
        missed = [
            lacking[np.where(rows, loose[:, place], -1).argmax(), place],
            best_of(covers, others)[place],
            best_of(loose, lines[number] & ~found.is_true)[place],
            off_card,
            np.log1p(said.sum() - relevant) / 3,
        ]
        made = [
            max(0, best[number] - 0.75) * 4,
            *(best[number], ranked[:2].mean(), ranked[:4].mean()),
            *best_of(closeness, rows),
            *(pooled[number].max(), exclusive[number].max()),
            fellows.mean() if len(fellows) else best[number],
            *(np.tanh(relevant / (3 * core.sum())), relevant / (said.sum() + 0.5)),
        ]
        setting = [np.tanh(said.sum() / 15), not len(fellows), rows.sum() == 1]
        table.append([*missed, *made, *setting])
    unasked = np.array([best_of(closeness[:, 2], rows) for rows in wordings])
    grounds = np.maximum(unasked / 0.35, (best - 0.5) / 0.4).clip(0, 1)
    return PointSigns(np.column_stack([table, grounds]), places, grounds)


def _closeness(found: Alignment) -> Floats:
    """For each statement, six more views of how close the answer comes to it at its best."""
    unasked = found.weight * ~found.asked
    views = (
        found.coverage.grouped,
        found.coverage.ordered,
        found.share(found.agree_near, unasked, 0.3),
        found.share(found.agree_here.max(axis=1, keepdims=True), found.fresh_weight),
        _cosines(found),
        np.tanh(found.total(found.agree_near, unasked) / 3),
    )
    return np.stack([view.max(axis=1) for view in views], axis=1)


def _cosines(found: Alignment) -> Floats:
    """Between each statement and each run of one to three places, at the run's middle."""
    ours = np.add.reduceat(found.ours.vectors * found.fresh_weight[:, None], found.statement_starts)
    said = found.said_weight * np.where(found.repeated, np.float32(ASKED), 1)
    single = np.add.reduceat(found.theirs.vectors * said[:, None], found.place_starts)
    padded = np.pad(single, ((1, 1), (0, 0)))
    runs = np.stack([single, single + padded[2:], padded[:-2] + single + padded[2:]])
    cosines: Floats = (units(ours) @ units(runs).transpose(0, 2, 1)).max(axis=0)
    return cosines


def _around(found: Alignment, by_term: Floats) -> Floats:
    """Totals at each place, with part of what its two neighbours hold."""
    here = np.add.reduceat(by_term, found.place_starts, axis=1)
    fade = 0.8 / (1 + np.diff(found.positions))
    total = here.copy()
    total[:, 1:] += here[:, :-1] * fade
    total[:, :-1] += here[:, 1:] * fade
    return total


def overall_signs(found: Alignment, question: Reading) -> Floats:
    """Measures of the whole answer, which also give the score on a card with no key points.

    They are few, and none describes the reference alone: with more, a judge learns its questions.
    """
    rows = found.true_on_card[found.statement_of]
    ours, theirs = found.ours.vectors[rows], found.theirs.vectors
    asked = columns(question.table).vectors
    wanted, said = (
        weight * (1 - 0.7 * np.maximum((vectors @ asked.T).max(axis=1, initial=0), is_asked))
        for weight, vectors, is_asked in (
            (found.weight[rows], ours, found.asked[rows]),
            (found.said_weight, theirs, found.repeated),
        )
    )
    close = np.maximum(found.pairs.cosine, found.pairs.related)[rows]
    signs = [
        units(wanted @ ours) @ units(said @ theirs),
        np.tanh(len(said) / len(wanted)),
        np.log1p(found.said_weight.sum()) / 3,
    ]
    for table in (close, found.pairs.agree[rows] ** 2):
        signs += [table.max(axis=1) @ wanted / wanted.sum(), table.max(axis=0) @ said / said.sum()]
    recalled = np.tanh(found.total(found.agree_near, found.weight * ~found.asked) / 3)
    for view in (found.coverage.loose, found.coverage.ordered, recalled):
        by_sentence = view[found.true_on_card].max(axis=1)
        signs += [by_sentence.mean(), by_sentence.min()]
    return np.array(signs, np.float32)
