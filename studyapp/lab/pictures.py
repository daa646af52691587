"""What a solver can show, described as data. The app and the shell decide how to draw it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Line:
    """A curve. Draw theory dashed; a faint line may hold many curves, one in each row of `y`."""

    label: str
    x: ArrayLike
    y: ArrayLike
    style: Literal["solid", "dashed", "faint"] = "solid"


@dataclass(frozen=True)
class Band:
    """The area between two curves."""

    label: str
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike


@dataclass(frozen=True)
class Scatter:
    """Points. Heavier ones are drawn larger; `names` are written beside their points."""

    label: str
    x: ArrayLike
    y: ArrayLike
    weights: ArrayLike | None = None
    names: Sequence[str] = ()


@dataclass(frozen=True)
class Rule:
    """A dashed line across the plot, at one `x` or one `y`."""

    label: str
    _: KW_ONLY
    x: float | None = None
    y: float | None = None


@dataclass(frozen=True)
class Histogram:
    """How often values fall in each bin. The histograms of one plot share their bins."""

    label: str
    values: ArrayLike
    bins: int = 20


@dataclass(frozen=True)
class Regions:
    """Decision regions: `classes[row][column]` indexes `labels`, with row 0 at the lowest y."""

    labels: Sequence[str]
    classes: ArrayLike
    x_range: tuple[float, float]
    y_range: tuple[float, float]


Layer = Line | Band | Scatter | Rule | Histogram | Regions


@dataclass(frozen=True)
class Plot:
    """Layers on shared axes, later ones on top. Fix a range so that a growing plot holds still."""

    title: str
    x_label: str
    y_label: str
    layers: Sequence[Layer]
    _: KW_ONLY
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Bars:
    """Horizontal bars: for each category, one value from each named series."""

    title: str
    value_label: str
    categories: Sequence[str]
    series: Mapping[str, ArrayLike]
    _: KW_ONLY
    stacked: bool = False
    marks: Mapping[str, ArrayLike] | None = None  # Reference values, one for each category.


@dataclass(frozen=True)
class Grid:
    """A heat map, row 0 on top. With a `legend`, the values index it."""

    title: str
    x_label: str
    y_label: str
    values: ArrayLike
    legend: Sequence[str] = ()
    row_names: Sequence[str] = ()  # In place of row numbers.


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | float]]


@dataclass(frozen=True)
class Text:
    """Preformatted text, such as a tree's rules."""

    title: str
    body: str


Picture = Plot | Bars | Grid | Table | Text
