"""Whether two terms keep the same company: what stands to the left and right of each.

This tells "cats chase mice" from "mice chase cats", and finds the term that another has replaced.
"""

from typing import NamedTuple

import numpy as np

from studyapp.grading.alignment import Alignment, Indices
from studyapp.grading.reading import Columns
from studyapp.grading.vectors import Floats

_STEPS = np.array([step for step in range(-7, 8) if step])
_TIGHT, _LOOSE = 0.9, 7.0  # Distances, in terms, over which a bond fades.
_CLAUSE = 0.3  # The same, in the gaps that joins make.
# Four kinds of bond: tight to the left and to the right, and then loose to each.
_FADES = np.array(
    [
        np.exp((1 - np.abs(_STEPS)) / reach) * side
        for reach in (_TIGHT, _LOOSE)
        for side in (_STEPS < 0, _STEPS > 0)
    ],
    np.float32,
)


class Neighbours(NamedTuple):
    """Indexed by term, then by kind of bond, and then by step."""

    terms: Indices  # This has no kinds.
    bonds: Floats
    shares: Floats  # Each neighbour's share of the term's company.

    def beside(self, table: Floats) -> Floats:
        """For a table with a row for each term: how far each column is found beside each term."""
        found: Floats = (self.bonds @ table[self.terms]).clip(0, 1)
        return found

    def among(self, tables: Floats, terms: Indices, others: Indices) -> Floats:
        """For some terms, the share of their company that each table has at some other term."""
        _, width, depth = tables.shape
        found = tables.reshape(-1, depth).take(self.terms[terms] * width + others[:, None], axis=0)
        shares: Floats = self.shares[terms] @ found
        return shares.reshape(len(terms), -1)


def _neighbours(terms: Columns, texts: Indices, weight: Floats) -> Neighbours:
    """`texts` says which terms belong together."""
    wanted = np.arange(len(weight))[:, None] + _STEPS
    near = wanted.clip(0, len(weight) - 1)
    joins = np.abs(terms.position[near] - terms.position[:, None])
    inside = (near == wanted) & (texts[near] == texts[:, None])
    bonds = (np.exp(-joins / _CLAUSE) * inside)[:, None] * _FADES
    weighed = bonds * weight[near][:, None]
    totals = weighed.sum(axis=2, keepdims=True)
    return Neighbours(near, bonds, weighed / (totals + totals[:, [1, 0, 3, 2]] + 0.2))


class Company:
    """Rows are the statements' terms, and columns the answer's."""

    def __init__(self, found: Alignment) -> None:
        pairs, related = found.pairs, found.pairs.related**2
        # A word that the answer repeats is poor evidence of what goes with what.
        _, which, counts = np.unique(found.theirs.concept, return_inverse=True, return_counts=True)
        said = found.said_weight / np.sqrt(counts[which], dtype=np.float32)
        weight = found.weight / np.sqrt((related > 0.8).sum(axis=1, dtype=np.float32).clip(1))
        self.ours = _neighbours(found.ours, found.statement_of, weight)
        self.theirs = _neighbours(found.theirs, np.zeros(len(said), np.intp), said)

        # How far each row is found beside each column; whether it agrees or is reversed there;
        # and whether it is in the answer, but somewhere else.
        sides = self.theirs.beside(related.T).transpose(1, 2, 0)
        either = np.maximum(sides[2], sides[3])
        both = self.theirs._replace(bonds=self.theirs.bonds[:, 2:].sum(axis=1, keepdims=True))
        stances = (both.beside(table.T**2)[:, 0].T for table in (pairs.agree, pairs.reverses))
        displaced = (related.max(axis=1, keepdims=True) - 1.5 * either).clip(0)
        self._rows_found = np.stack([*sides, *stances, displaced], axis=-1)

        left, right = (
            self.ours._replace(bonds=self.ours.bonds[:, 2:]).beside(related).transpose(1, 2, 0)
        )
        known = related[found.true_on_card[found.statement_of]].max(axis=0)
        displaced = (known[:, None] - 1.5 * np.maximum(left, right)).clip(0)
        self._columns_found = np.stack([left, right, displaced], axis=-1)

        whole = self.ours.shares.sum(axis=1, keepdims=True) / 2
        self.shared: Floats = (whole @ either[self.ours.terms])[:, 0]

    def measures(self, rows: Indices, columns: Indices) -> Floats:
        """For some pairs, each side of the one against each side of the other."""
        return np.hstack(
            [
                self.ours.among(self._rows_found, rows, columns),
                self.theirs.among(self._columns_found, columns, rows),
                self.ours.shares.sum(axis=2)[rows],
            ]
        )
