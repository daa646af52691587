"""Measures of an alignment, which the judges weigh: for each point, and for each term typed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from studyapp.grading.alignment import Alignment, Indices
from studyapp.grading.reading import PLAIN
from studyapp.grading.rubric import Rubric
from studyapp.grading.vectors import Floats

# Every measure counts against the answer, except for this many at the end, which give the setting.
SETTING_MEASURES = 3
Mask = NDArray[np.bool_]


class PointSigns(NamedTuple):
    """A row for each key point."""

    measures: Floats
    places: Indices  # Where the answer comes closest to it.


class ReversalSigns(NamedTuple):
    """A row for each term of the answer."""

    measures: Floats
    statements: Indices  # The true statement that it goes against, or the false one that it makes.


def _best(values: Floats, rows: Mask) -> Floats:
    best: Floats = values[rows].max(axis=0, initial=0)
    return best


def _units(vectors: Floats) -> Floats:
    units: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
    return units


def _cosines(found: Alignment) -> Floats:
    """Between each statement and each run of one to three places, at the run's middle."""
    ours = np.add.reduceat(found.ours.vectors * found.fresh_weight[:, None], found.statement_starts)
    said = found.said_weight * np.where(found.repeated, np.float32(0.35), 1)
    single = np.add.reduceat(found.theirs.vectors * said[:, None], found.place_starts)
    padded = np.pad(single, ((1, 1), (0, 0)))
    runs = np.stack([single, single + padded[2:], padded[:-2] + single + padded[2:]])
    cosines: Floats = (_units(ours) @ _units(runs).transpose(0, 2, 1)).max(axis=0)
    return cosines


def point_signs(found: Alignment, rubric: Rubric) -> PointSigns:
    point_of = np.array([statement.point for statement in found.statements])
    is_true = np.array([statement.is_true for statement in found.statements])
    on_card = np.array([statement.source != "deck" for statement in found.statements]) & is_true
    wordings = (point_of == np.arange(len(rubric.points))[:, None]) & is_true
    loose, grouped, ordered = found.coverage
    new_weight = found.weight * ~found.asked
    new = found.share(found.agree_near, new_weight, 0.3)
    mass = found.total(found.agree_near, new_weight)
    anywhere = found.share(found.agree_here.max(axis=1, keepdims=True), found.fresh_weight)
    lacking = found.by_statement((1 - found.agree_near) * found.fresh_weight[:, None])
    cosines = _cosines(found)
    explained = found.by_statement(found.pairs.agree)
    said = found.said_weight * ~found.repeated
    # How much each term of the answer speaks for each point, and for that point alone.
    echoes = np.array([_best(explained, rows) for rows in wordings]) ** 2
    own = echoes * echoes / (echoes.sum(axis=0) + 1e-6)
    pooled, exclusive = (_around(found, each * said) for each in (echoes, own))
    covers = np.array([_best(loose, rows) for rows in wordings])
    best = covers.max(axis=1)
    core = np.array([not point.extra for point in rubric.points])
    relevance = _best(explained, on_card) ** 2 @ said

    measures, places = [], []
    for number, rows in enumerate(wordings):
        place = int((covers[number] + 0.1 * pooled[number]).argmax())
        ranked = np.sort(loose[rows].max(axis=1))[::-1] if rows.any() else np.zeros(1)
        top = int(np.where(rows, loose[:, place], -1).argmax())
        others = np.arange(len(core)) != number
        fellows = best[core & others]
        made = [
            *(best[number], ranked[:2].mean(), ranked.mean()),
            *(_best(each, rows).max() for each in (grouped, ordered, new, anywhere, cosines)),
            np.tanh(_best(mass, rows).max() / 3),
            *(np.tanh(each[number].max() / 3) for each in (pooled, exclusive)),
            fellows.mean() if len(fellows) else best[number],
            *(np.tanh(relevance / (3 * core.sum())), relevance / (said.sum() + 0.5)),
        ]
        missed = [
            lacking[top, place],
            _best(covers, others)[place],
            _best(loose, (point_of == number) & ~is_true)[place],
        ]
        setting = [np.tanh(said.sum() / 15), not len(fellows), rows.sum() == 1]
        measures.append([*missed, *(-each for each in made), *setting])
        places.append(place)
    return PointSigns(np.array(measures, np.float32), np.array(places))


def _around(found: Alignment, by_term: Floats) -> Floats:
    """Totals at each place, with part of what its two neighbours hold."""
    here = np.add.reduceat(by_term, found.place_starts, axis=1)
    fade = 0.8 / (1 + np.diff(found.positions))
    total = here.copy()
    total[:, 1:] += here[:, :-1] * fade
    total[:, :-1] += here[:, 1:] * fade
    return total


def reversal_signs(found: Alignment) -> ReversalSigns:
    """For each term typed: the case that it makes something false, and the case that it is true."""
    sources = np.array([statement.source for statement in found.statements])
    is_true = np.array([statement.is_true for statement in found.statements])
    on_card = sources != "deck"
    kinds = is_true & on_card, ~is_true & on_card, is_true & ~on_card, ~is_true & ~on_card
    true, false, deck_true, deck_false = kinds
    statement_of, place_of = found.statement_of, found.place_of
    columns = np.arange(len(place_of))

    # How well the rest of a statement fits around a term, if disagreements are overlooked.
    related = found.spread(found.related_here)
    topical = found.share(related, found.weight, 0.5)
    local = found.share_of_parts(found.related_here, 0.5)[found.part_of]
    setting = ((topical[statement_of] + local) / 2) ** 2
    opposing = (setting * (1 - 0.8 * found.agree_here))[:, place_of]
    conflict = found.pairs.conflicts.max(axis=0)
    strong = np.maximum(np.delete(found.pairs.conflicts, 2, 0).max(axis=0), conflict / 2) * opposing
    against = found.by_statement(strong)

    # How well a statement fits around a term, as it stands.
    agreed = found.share(found.agree_near, found.weight, 0.5)
    agreed_locally = found.share_of_parts(found.agree_here, 0.5)[found.part_of]
    fit = ((agreed[statement_of] + agreed_locally) / 2) ** 2
    support = found.by_statement(found.pairs.agree * fit[:, place_of])

    true_terms = true[statement_of]
    row = np.where(true_terms[:, None], strong, -1).argmax(axis=0)
    denied = statement_of[row]
    made = np.where(false[:, None], support, -1).argmax(axis=0)
    has_false = np.float32(false.any())
    related_to = found.by_statement(found.pairs.related) * found.said_weight
    precision = np.add.reduceat(related_to, found.place_starts, axis=1) / np.add.reduceat(
        found.said_weight, found.place_starts
    )
    pointed = (found.ours.stance != PLAIN) * found.weight
    flipped = found.by_place(found.pairs.conflicts[0]) * (1 - found.agree_here)
    lacking = found.by_statement((1 - found.agree_near) * found.weight[:, None])
    explained = found.by_statement(found.pairs.agree)
    point_of = np.array([statement.point for statement in found.statements])
    fellows = (point_of[:, None] == point_of[made]) & true[:, None]

    unrelated = found.by_statement((1 - related) * found.weight[:, None])
    denies = found.by_statement(found.ours.denying)
    at_place = found.by_place(support)
    reversed_ = [
        *(found.pairs.conflicts[:, row, columns] * opposing[row, columns]),
        *(_best(against, true), np.tanh((against[true] ** 2).sum(axis=0))),
        *(_best(support, false), _best(against, deck_true), _best(support, deck_false)),
        *(_best(each, rows)[place_of] for each in found.coverage for rows in (false, deck_false)),
        *(topical[denied, place_of], local[row, place_of], precision[denied, place_of]),
        has_false * precision[made, place_of],
        found.said_weight,
    ]
    sound = [
        *(_best(support, true), np.tanh((support[true] ** 2).sum(axis=0))),
        *(_best(against, false), _best(support, deck_true), _best(against, deck_false)),
        *(_best(each, true)[place_of] for each in found.coverage),
        *(_best(at_place, rows)[place_of] for rows in (true, deck_true)),
        *(found.agree_near[row, place_of], found.coverage.loose.max(axis=1)[denied]),
        *(unrelated[denied, place_of], sources[denied] == "reference"),
        has_false * lacking[made, place_of],
        has_false * (denies[made] != found.theirs.denying),
        has_false * (found.coverage.loose[:, place_of] * fellows).max(axis=0),
        has_false * (found.coverage.loose.max(axis=1)[:, None] * fellows).max(axis=0),
        _best(explained, true),
    ]
    context = [
        np.tanh(found.total(flipped, pointed)[denied, place_of]),
        found.theirs.stance != PLAIN,
        np.full(len(columns), np.tanh(len(columns) / 30)),
    ]
    measures = [*reversed_, *(-np.asarray(each, np.float32) for each in sound), *context]
    blame = np.where(is_true[:, None], against, support) * np.where(on_card, 1, 0.7)[:, None]
    return ReversalSigns(np.array(measures, np.float32).T, blame.argmax(axis=0))
