"""Markdown for number problems and their worked solutions."""

from collections.abc import Iterable, Sequence


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table, with the blank lines that set it off from the text around it."""
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines) + "\n"


def sum_of_squares(values: Iterable[float]) -> str:
    """The sum written out term by term, in LaTeX."""
    return " + ".join(f"{abs(value):.4g}^2" for value in values)
