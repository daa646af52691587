"""Which column of a table of cards holds what."""

import re
from typing import NamedTuple

from studyapp.errors import StudyError
from studyapp.exchange.model import Converted, Options
from studyapp.exchange.table import Row, Table, find_header, heading_key

SIDES = {
    "question": ["questions", "question text", "front", "term", "prompt", "word", "text", "q"],
    "answer": [
        *("answers", "correct answer", "correct", "back", "definition", "meaning"),
        *("translation", "response", "a"),
    ],
}
_OTHERS = {
    "tags": ["tag"],
    "topic": ["category", "chapter", "deck"],
    "explanation": ["feedback", "extra", "notes"],
    "id": ["guid"],
    "kind": [],
    "format": [],
    "details": [],
}
_ROLES = [*SIDES, *_OTHERS, "choice"]
_CHOICE = re.compile(r"(?:option|choice)(?:[a-z]|\d+)|[a-h]")
_KNOWN = {heading_key(n) for role, names in (SIDES | _OTHERS).items() for n in (role, *names)}


class Columns(NamedTuple):
    roles: dict[str, int]
    choices: list[int]
    width: int  # Cells beyond it were not expected.
    rows: list[Row]  # Those under the header.


def find_columns(table: Table, options: Options, into: Converted) -> Columns:
    rows = table.rows
    header = None if options.header is False else find_header(rows, SIDES, _OTHERS)
    if header and header.position and not _is_heading_row(rows[header.position][1], rows):
        header = None
    if options.columns:
        return _as_stated(table, options, header.position if header else None, into)
    if header:
        headings = rows[header.position][1]
        free = [at for at in range(len(headings)) if at not in header.columns.values()]
        choices = [at for at in free if _CHOICE.fullmatch(heading_key(headings[at]))]
        columns = Columns(header.columns, choices if choices[1:] else [], len(headings), rows)
        return _under(header.position, columns, table, into)
    # Rows of one cell above the first full row are a title, or have no answer: either is listed.
    first = next((at for at, (_, cells) in enumerate(rows) if len(cells) > 1), 0)
    margin = 0
    while rows and not any("".join(cells[margin : margin + 1]) for _, cells in rows):
        margin += 1
    columns = Columns({"question": margin, "answer": margin + 1}, [], margin + 2, rows)
    if options.header and rows:
        return _under(first, columns, table, into)
    if options.header is None and rows:
        _doubt_header(rows[first], table.name, into)
    return columns


def _is_heading_row(cells: list[str], rows: list[Row]) -> bool:
    """Lower down, "word,meaning" under rows just like it is only another card."""
    above = next(at for at, row in enumerate(rows) if row[1] is cells)
    return sum(len(row[1]) >= len(cells) for row in rows[:above]) <= 3 and above < len(rows) - 1


def _doubt_header(row: Row, name: str, into: Converted) -> None:
    known = [len(cell) > 1 and heading_key(cell) in _KNOWN for cell in row[1]]
    if all(known) and len(known) > 1:
        raise StudyError(
            f"{name}:{row[0]}: the header needs both a question and an answer column;"
            " say which they are, as in --columns question=1,answer=2 --header"
        )
    if any(known):
        into.warn(f"{name}:{row[0]}", "read as a card; if this row is a header, give --header")


def _under(position: int, columns: Columns, table: Table, into: Converted) -> Columns:
    """The columns with the rows below the header, after listing what is not read."""
    for line, _ in table.rows[:position]:
        into.warn(f"{table.name}:{line}", "this row is above the header, so it is left out")
    line, headings = table.rows[position]
    rows, used = table.rows[position + 1 :], {*columns.roles.values(), *columns.choices}
    for at, heading in enumerate(headings[: columns.width]):
        if at not in used and any(at < len(cells) and cells[at] for _, cells in rows):
            why = f"column '{heading or at + 1}' is left out; --columns can give it a role"
            into.warn(f"{table.name}:{line}", why)
    return columns._replace(rows=rows)


def _as_stated(table: Table, options: Options, position: int | None, into: Converted) -> Columns:
    """From `answer,question,-,tags`, or `question=French,answer=3`."""
    stated = [[side.strip() for side in part.split("=", 1)] for part in options.columns.split(",")]
    headings = [part[1] for part in stated if part[1:] and not part[1].isdecimal()]
    named = find_header(table.rows, list(dict.fromkeys(headings))) if headings else None
    if headings and not named:
        raise StudyError(f"{table.name}: no row has the headings {headings}; check --columns")
    roles, choices = {}, []
    for at, (role, *source) in enumerate(stated):
        if source:
            at = named.columns[source[0]] if named and source[0] in headings else int(source[0]) - 1
        if role.lower() not in [*_ROLES, "-", ""] or at < 0:
            raise StudyError(f"--columns: '{role}' is no role; use {', '.join(_ROLES)} or -")
        if role.lower() == "choice":
            choices.append(at)
        elif role.strip("-"):
            roles[role.lower()] = at
    if not roles.keys() >= SIDES.keys():
        raise StudyError("--columns: name both sides, as in --columns answer,question")
    width = max(len(stated), *(at + 1 for at in [*roles.values(), *choices]))
    if named:
        position = named.position
    elif position is None and options.header and table.rows:
        position = 0
    if position is None:
        return Columns(roles, choices, width, table.rows)
    width = max(width, len(table.rows[position][1]))
    return _under(position, Columns(roles, choices, width, table.rows), table, into)
