"""Small networks that turn measures into chances. `benchmarks.marking_training` fits them."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from studyapp.grading.vectors import Floats

WEIGHTS = Path(__file__).with_name("weights.json")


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
    worth: Network  # The marks that an answer to such a card deserves.


@cache
def trained_judges() -> Judges:
    weights = json.loads(WEIGHTS.read_text("utf-8"))
    layers = ([np.array(layer, np.float32) for layer in weights[name]] for name in Judges._fields)
    return Judges._make(Network(*each) for each in layers)
