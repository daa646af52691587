"""Counts as upright bars of block characters."""

from collections.abc import Sequence
from math import ceil

_EIGHTHS = " ▁▂▃▄▅▆▇█"


def columns(counts: Sequence[int], height: int) -> list[str]:
    """Lines from the top down, with a character for each count. Any count above 0 shows."""
    peak = max(*counts, 1)
    eighths = [ceil(8 * height * count / peak) for count in counts]
    return [
        "".join(_EIGHTHS[min(max(each - 8 * row, 0), 8)] for each in eighths)
        for row in reversed(range(height))
    ]
