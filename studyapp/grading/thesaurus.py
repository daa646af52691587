"""Loose synonyms and opposites of general English. Unlike a sense, a word may have many."""

from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from studyapp.grading.lexicon import positives, stem
from studyapp.grading.terms import Term
from studyapp.grading.vectors import Floats


@cache
def relatives() -> dict[str, dict[str, int]]:
    """For each stem, the stems that are like it (1) and opposed to it (-1)."""
    found: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for line in files(__package__).joinpath("thesaurus.txt").read_text("utf-8").splitlines():
        left, _, right = line.partition("#")[0].partition("/")
        one, other = ([stem(word) for word in side.split()] for side in (left, right))
        for ours, theirs in ((one, other), (other, one)):
            for word in ours:
                found[word] |= dict.fromkeys(ours, 1) | dict.fromkeys(theirs, -1)
    return dict(found)


@lru_cache(maxsize=50_000)
def entry(word: str) -> str:
    """The stem that a word is listed under, if any; the stemmer leaves "-er" and "-est" on."""
    stems = map(stem, (word, *positives(word)))
    return next((each for each in stems if each in relatives()), "")


def kinship(rows: list[Term], columns: list[Term]) -> Floats:
    """1 where two terms may mean the same, -1 where they may be opposites, and otherwise 0."""
    rows_of: defaultdict[str, list[int]] = defaultdict(list)
    for row, term in enumerate(rows):
        rows_of[entry(term.text)].append(row)
    table = np.zeros((len(rows), len(columns)), np.float32)
    for column, term in enumerate(columns):
        kin = relatives().get(entry(term.text), {})
        for word in kin.keys() & rows_of.keys():
            table[rows_of[word], column] = kin[word]
    return table
