"""What an experiment yields: frames as it goes, a verdict on each claim, and a conclusion."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import SupportsFloat

from studyapp.lab.pictures import Picture


@dataclass(frozen=True)
class Frame:
    """The latest state of the picture called `name`; it replaces the one before."""

    name: str
    picture: Picture


@dataclass(frozen=True)
class Verdict:
    """A claim set against the run. Make one with `near`, `above` or `below`."""

    claim: str
    holds: bool
    measured: float
    expected: float
    relation: str  # "≈", ">" or "<": how `measured` should stand to `expected`.
    tolerance: float = 0.0


@dataclass(frozen=True)
class Conclusion:
    """One plain sentence built from the run's figures."""

    text: str


Run = Iterator[Frame | Verdict | Conclusion]


def near(
    claim: str, measured: SupportsFloat, expected: SupportsFloat, *, within: SupportsFloat
) -> Verdict:
    """The claim holds if `measured` is `within` that distance of `expected`."""
    value, target, tolerance = float(measured), float(expected), float(within)
    return Verdict(claim, abs(value - target) <= tolerance, value, target, "≈", tolerance)


def above(claim: str, measured: SupportsFloat, bound: SupportsFloat) -> Verdict:
    """The claim holds if `measured` is greater than `bound`."""
    return Verdict(claim, float(measured) > float(bound), float(measured), float(bound), ">")


def below(claim: str, measured: SupportsFloat, bound: SupportsFloat) -> Verdict:
    """The claim holds if `measured` is less than `bound`."""
    return Verdict(claim, float(measured) < float(bound), float(measured), float(bound), "<")
