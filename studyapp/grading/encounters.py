"""Sets each term typed against the few statements nearest to it, for a judge to weigh.

The measures describe how words line up and never which words they are, so they suit any subject.
"""

from typing import NamedTuple

import numpy as np

from studyapp.grading.alignment import Alignment, Indices, best_of
from studyapp.grading.company import Company
from studyapp.grading.reading import DENIED, GRADED, LISTED, Columns
from studyapp.grading.vectors import Floats

# How many statements a term meets: true and false ones of its card, and then of other cards.
SEATS = 3, 2, 1, 1


class Encounters(NamedTuple):
    # For each encounter:
    measures: Floats
    statements: Indices
    columns: Indices  # Its term.
    kinds: Indices  # Its statement's place in SEATS.

    terms: Floats  # Measures of each term by itself.
    nearness: Floats  # Of every statement to every term.


def encounters(found: Alignment) -> Encounters:
    pairs, place, company = found.pairs, found.place_of, Company(found)
    related_near = found.spread(found.related_here)
    topical = found.share(related_near, found.weight, 0.5)[:, place]
    touched = found.touched

    # A term's twin is the row that it says. Its slot is the row that it may stand in place of.
    fit = pairs.matches * (0.3 + company.shared)
    twins, at_home = fit + pairs.related / 20, fit.max(axis=1)
    slots = company.shared * (0.7 + 0.3 * pairs.cosine) + pairs.sibling / 4 + pairs.reverses / 3
    slots *= (1.02 - pairs.matches**2) * (1.05 - 0.6 * at_home[:, None])
    around = (company.theirs.shares @ (touched.T**2)[company.theirs.terms]).transpose(1, 2, 0)
    nearness = found.by_statement(np.maximum(twins, slots)) + topical + around.sum(0) / 2
    kinds = 2 * ~found.on_card + ~found.is_true
    met, columns = _seat(kinds, nearness)

    spot, where = (met, columns), (met, place[columns])
    flipped = found.by_place(pairs.reverses) * (1 - found.agree_here)
    of_statement = [
        *(nearness[spot], topical[spot], *around[:, met, columns]),
        *(view[where] for view in found.coverage),
        found.coverage.loose.max(axis=1)[met],
        found.explained[spot],
        found.by_statement((1 - found.agree_near) * found.weight[:, None])[where],
        found.by_statement((1 - related_near) * found.weight[:, None])[where],
        np.tanh(found.total(flipped, found.weight)[where] / 2),
        np.tanh(found.total(found.agree_near, found.weight)[where] / 4),
        np.tanh(np.add.reduceat(found.weight, found.statement_starts)[met] / 6),
        found.point_of[met] < 0,
    ]
    ours = np.column_stack(
        [_attributes(found.ours), found.weight, found.asked, at_home, pairs.related.max(axis=1)]
    )
    blocks = [np.array(of_statement, np.float32).T]
    twin_rows, slot_rows = (_best_rows(found, scores, met, columns) for scores in (twins, slots))
    for rows in (twin_rows, slot_rows):
        cell, lead = (rows, columns), found.ours.lead[rows]
        of_pair = [
            *(table[cell] for table in (*pairs[:-1], *pairs.conflicts, company.shared)),
            *(table[rows, place[columns]] for table in (found.agree_near, found.related_here)),
            found.ours.before[rows] == found.theirs.before[columns],
            found.ours.after[rows] == found.theirs.after[columns],
            found.ours.sign[rows] * found.theirs.sign[columns],
            found.ours.rank[rows] * found.theirs.rank[columns],
            (lead == found.theirs.lead[columns]) & (lead > 0),
            (lead != found.theirs.lead[columns]) & (lead * found.theirs.lead[columns] > 0),
        ]
        blocks += [np.array(of_pair, np.float32).T, company.measures(*cell), ours[rows]]
    blocks.append(_exchange(found, company.shared, fit, twin_rows, slot_rows, columns))

    theirs = np.column_stack(
        [
            *(_attributes(found.theirs), found.said_weight, found.repeated),
            company.theirs.shares.sum(axis=2),
            *(best_of(t, found.true_on_card) for t in (touched, found.explained)),
        ]
    ).astype(np.float32)
    measures = np.hstack([*blocks, theirs[columns]], dtype=np.float32)
    return Encounters(measures, met, columns, kinds[met], theirs, nearness)


def _exchange(
    found: Alignment, shared: Floats, fit: Floats, twins: Indices, slots: Indices, columns: Indices
) -> Floats:
    """Whether the term has changed places with the one whose slot it has taken."""
    partners = fit.argmax(axis=1)[slots]
    # Where it belongs may be in another statement, as when a reference has two sentences.
    true = found.true_on_card[found.statement_of, None]
    homes = (fit * true).argmax(axis=0)[columns]
    matches = found.pairs.matches
    both = matches[homes, columns] * matches[slots, partners] * (partners != columns)
    gains = shared[slots, columns] - shared[homes, columns]
    returns = shared[homes, partners] - shared[slots, partners]
    ours, theirs = found.ours.position, found.theirs.position
    crossed = (twins - slots) * (columns - partners) < 0
    signs = [
        *(both, both * gains, both * returns, both * np.minimum(gains, returns), both * crossed),
        *(shared[homes, columns], twins == slots),
        np.tanh(np.abs(ours[twins] - ours[slots])),
        np.tanh(np.abs(theirs[columns] - theirs[partners])),
        found.theirs.lead[np.maximum(columns, partners)] == LISTED,
    ]
    return np.array(signs, np.float32).T


def _seat(kinds: Indices, nearness: Floats) -> tuple[Indices, Indices]:
    """The statement and the term of each encounter."""
    nearest = []
    for kind, seats in enumerate(SEATS):
        members = np.flatnonzero(kinds == kind)
        nearest.append(members[np.argsort(-nearness[members], axis=0)[:seats]])
    statements = np.concatenate(nearest)
    return statements.ravel(), np.tile(np.arange(nearness.shape[1]), len(statements))


def _best_rows(found: Alignment, scores: Floats, statements: Indices, columns: Indices) -> Indices:
    """The row of each statement that scores highest in its column."""
    starts = found.statement_starts
    lasts = np.append(starts[1:], len(scores)) - 1
    steps = np.arange((lasts - starts).max() + 1)
    rows = np.minimum(starts[statements, None] + steps, lasts[statements, None])
    best: Indices = starts[statements] + scores[rows, columns[:, None]].argmax(axis=1)
    return best


def _attributes(terms: Columns) -> Floats:
    flags = [
        *(terms.stance == GRADED, terms.stance == DENIED, terms.rank != 0, terms.compared),
        *(terms.denying, terms.aside, terms.passive, terms.pushing, terms.sides.any(axis=1)),
        *(terms.ending == ending for ending in range(1, 5)),
        *(terms.lead == lead for lead in range(1, 6)),
        terms.stretch != np.append(-1, terms.stretch[:-1]),
        terms.stretch != np.append(terms.stretch[1:], -1),
        ~terms.vectors.any(axis=1),
    ]
    return np.array(flags, np.float32).T
