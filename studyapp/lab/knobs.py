"""The typed, bounded settings of a solver."""

from collections.abc import Sequence
from dataclasses import dataclass

KnobValue = bool | int | float | str


@dataclass(frozen=True)
class Integer:
    default: int
    low: int
    high: int
    help: str


@dataclass(frozen=True)
class Real:
    default: float
    low: float
    high: float
    help: str


@dataclass(frozen=True)
class OneOf:
    """One of a few names; the first is the default."""

    options: Sequence[str]
    help: str

    @property
    def default(self) -> str:
        return self.options[0]


@dataclass(frozen=True)
class Switch:
    default: bool
    help: str


Knob = Integer | Real | OneOf | Switch
