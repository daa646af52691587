"""Picks the statements worth lining up with a long answer, which keeps marking quick."""

import numpy as np

from studyapp.grading.reading import Reading, columns
from studyapp.grading.rubric import Statement

_MOST_PAIRS = 17_000  # Of a statement's term with an answer's.
_LEAST_TERMS = 180
_WORDINGS_PER_POINT = 2


def shortlist(statements: list[Statement], answer: Reading) -> list[Statement]:
    """Each point's closest wordings, and then those closest to each clause, in their own order."""
    sizes = np.array([len(statement.reading.terms) for statement in statements])
    room = max(_MOST_PAIRS // len(answer.terms), _LEAST_TERMS)
    if sizes.sum() <= room:
        return statements
    ours = columns(np.concatenate([statement.reading.table for statement in statements]))
    theirs = columns(answer.table)
    close = np.maximum(theirs.vectors @ ours.vectors.T, theirs.concept[:, None] == ours.concept)
    clauses = np.split(close, np.flatnonzero(np.diff(answer.clauses())) + 1)
    found = np.array([clause.max(axis=0) for clause in clauses]).clip(0) ** 2 * ours.weight
    starts = np.cumsum(sizes) - sizes
    scores = np.add.reduceat(found, starts, axis=1) / (np.add.reduceat(ours.weight, starts) + 1)
    scores *= [0.75 if statement.source == "deck" else 1 for statement in statements]

    ranks = (-scores).argsort(axis=1).argsort(axis=1)
    merits = (scores / np.sqrt(1 + ranks)).max(axis=0)
    made = np.array([each.point for each in statements])
    true = np.array([each.is_true and each.source != "deck" for each in statements])
    needed = np.zeros(len(statements), bool)
    for point in np.unique(made):  # The model answer's sentences count as a point.
        wordings = np.flatnonzero((made == point) & true)
        needed[wordings[np.argsort(-scores.max(axis=0)[wordings])[:_WORDINGS_PER_POINT]]] = True
    order = np.lexsort((-merits, ~needed))
    kept = order[needed[order] | (np.cumsum(sizes[order]) <= room)]
    return [statements[number] for number in np.sort(kept)]
