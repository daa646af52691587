"""Fits one of the marker's networks.

An answer's label says that some word of it is false, or that some point is missed, but not which.
So a network learns from bags of rows, and a bag's chance is that of its likeliest row.
"""

from typing import NamedTuple

import numpy as np

from studyapp.grading.judges import SETTING_MEASURES, Network

TYPED = "typed"  # The source whose scale a network keeps; each other source gets an offset.


class Bag(NamedTuple):
    rows: np.ndarray
    label: float
    source: str
    weight: float = 1.0


def fit(
    bags: list[Bag],
    units: int,
    decay: float,
    restarts: int = 3,
    steps: int = 300,
    monotone: bool = True,
) -> Network:
    """The mean of several small networks, written as one."""
    rows = np.concatenate([bag.rows for bag in bags])
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.1
    inputs = np.hstack([(rows - mean) / spread, np.ones((len(rows), 1), np.float32)])
    fits = [_fit_one(bags, inputs, units, decay, steps, seed, monotone) for seed in range(restarts)]
    hidden = np.hstack([hidden for hidden, _ in fits])
    hidden[:-1] /= spread[:, None]
    hidden[-1] -= mean @ hidden[:-1]
    output = np.concatenate([output[:-1] for _, output in fits]) / restarts
    return Network(hidden, np.append(output, np.mean([output[-1] for _, output in fits])))


def _fit_one(
    bags: list[Bag],
    inputs: np.ndarray,
    units: int,
    decay: float,
    steps: int,
    seed: int,
    monotone: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Adam on the log loss of each bag's likeliest row."""
    sizes = [len(bag.rows) for bag in bags]
    starts, bag_of = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(bags)), sizes)
    labels, weights = np.array([(bag.label, bag.weight) for bag in bags], np.float32).T
    others = sorted({bag.source for bag in bags} - {TYPED})
    sources = np.array([[bag.source == name for name in others] for bag in bags], np.float32)
    random = np.random.default_rng(seed)
    shapes = (inputs.shape[1], units), units + 1, len(others)
    hidden, output, offsets = values = [random.normal(0, 0.1, s).astype("f") for s in shapes]
    moments = [np.zeros((2, *value.shape), np.float32) for value in values]
    for step in range(steps):
        if step % 5 == 0:
            # Early on the choice of row is noisy, so that no row is ruled out too soon.
            noise = random.gumbel(size=len(inputs)) * max(0, 1 - 2 * step / steps) / 2
            scores = np.tanh(inputs @ hidden) @ output[:-1] + noise
            tops = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[bag_of])
            chosen = inputs[tops[np.unique(bag_of[tops], return_index=True)[1]]]
        active = np.tanh(chosen @ hidden)
        logits = active @ output[:-1] + output[-1] + sources @ offsets
        errors = (1 / (1 + np.exp(-logits)) - labels) * weights / weights.sum()
        gradients = (
            chosen.T @ (np.outer(errors, output[:-1]) * (1 - active**2)) + decay * hidden,
            np.append(errors @ active + decay * output[:-1] / 4, errors.sum()),
            errors @ sources,
        )
        rate = 0.03 * min(1, (step + 1) / 10, 2 - 2 * step / steps)
        for value, gradient, moment in zip(values, gradients, moments, strict=True):
            moment[0] += 0.2 * (gradient - moment[0])
            moment[1] += 0.05 * (gradient**2 - moment[1])
            value -= rate * moment[0] / (np.sqrt(moment[1]) + 1e-6)
        if monotone:
            hidden[: -SETTING_MEASURES - 1].clip(0, out=hidden[: -SETTING_MEASURES - 1])
            output[:-1].clip(0.01, out=output[:-1])
    return hidden, output
