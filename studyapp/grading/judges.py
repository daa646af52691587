"""Small networks that turn measures into chances. `benchmarks.marking_training` fits them."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from studyapp.grading.vectors import Floats

WEIGHTS = Path(__file__).with_name("weights.json")
# A measure can only raise a judge's chance, except for this many at the end of each row.
SETTING_MEASURES = 3


def measures(raising: Sequence[Any], lowering: Sequence[Any], setting: Sequence[Any]) -> Floats:
    """Measures in the order and with the signs that a judge expects."""
    table = np.array([*raising, *lowering, *setting], np.float32)
    table[len(raising) : -SETTING_MEASURES] *= -1
    return table


class Network(NamedTuple):
    """One hidden layer. The last row of each layer is its bias."""

    hidden: Floats
    output: Floats

    def chances(self, measures: Floats) -> Floats:
        units = np.tanh(measures @ self.hidden[:-1] + self.hidden[-1])
        chances: Floats = 1 / (1 + np.exp(-(units @ self.output[:-1] + self.output[-1])))
        return chances


class Judges(NamedTuple):
    missed: Network  # That a key point is not made.
    reversed: Network  # That a typed term makes something false, on a card with key points.
    reversed_plain: Network  # The same, on a card with only a reference answer.
    worth: Network  # The marks that an answer to such a card deserves, if nothing in it is false.
    right: Network  # That an answer to such a card is right as a whole.


@cache
def trained_judges() -> Judges:
    weights = json.loads(WEIGHTS.read_text("utf-8"))
    layers = ([np.array(layer, np.float32) for layer in weights[name]] for name in Judges._fields)
    return Judges._make(Network(*each) for each in layers)
