"""An instructor's table of answers: reading it, summing up its marks, and writing them out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from studyapp.deck.model import Card
from studyapp.display.markdown import plain
from studyapp.errors import StudyError
from studyapp.exchange.table import (
    Header,
    Table,
    heading_key,
    picked,
    read_headed_table,
)
from studyapp.grading.marks import Marks, Status, check_length
from studyapp.library import Library

_ANSWER = ("answers", "student answer", "response")
_LAYOUTS = (
    {"card": ("card id",), "answer": _ANSWER},
    {"question": (), "reference": ("reference answer", "model answer"), "answer": _ANSWER},
)
_OPTIONAL = ("kind", "seed", "question", "reference")
_LISTED: tuple[Status, ...] = ("missed", "backwards", "unsure")


class Entry(NamedTuple):
    line: int
    cells: list[str]  # The whole row, as wide as the header.
    card: Card  # With no deck, if the row gives its own question and reference.
    answer: str
    kind: str  # How a practice test set the card, and with which seed.
    seed: str


class Sheet(NamedTuple):
    headings: list[str]
    entries: list[Entry]


class Weakness(NamedTuple):
    """How a class fared on one point."""

    card: str
    point: str
    answers: int
    missed: int
    backwards: int


def find_card(library: Library, name: str) -> Card:
    """By its full id, or by its own id where only one deck has it."""
    if "/" not in name:
        found = [card for deck in library.decks.all() for card in _lookup(library, deck.name, name)]
        if len(found) > 1:
            raise StudyError(f"'{name}' is in several decks; write it like '{found[0].id}'")
        if found:
            return found[0]
    return library.card(name)


def _lookup(library: Library, deck: str, name: str) -> list[Card]:
    try:
        return [library.card(f"{deck}/{name}")]
    except StudyError:
        return []


def read_sheet(path: Path, library: Library) -> Sheet:
    """Any row that cannot be marked stops the whole, so that no student is silently left out."""
    table, header = read_headed_table(path, _LAYOUTS, _OPTIONAL)
    return Sheet(table.rows[header.position][1], list(_entries(table, header, library)))


def _entries(table: Table, header: Header, library: Library) -> Iterator[Entry]:
    headings = table.rows[header.position][1]
    cards: dict[str, Card] = {}
    for line, cells in table.rows[header.position + 1 :]:
        if cells == headings:
            continue  # Tables that were joined end to end repeat their header.
        row = dict.fromkeys(("card", *_OPTIONAL), "") | picked(cells, header.columns)
        try:
            if len(cells) > len(headings):
                raise StudyError("more cells than headings; put the answer in quotation marks")
            check_length(row["answer"])
            if name := row["card"]:
                card = cards[name] = cards.get(name) or find_card(library, name)
            elif row["reference"]:
                card = Card("", "", "", "recall", row["question"], row["reference"])
            else:
                raise StudyError("neither a card nor a reference answer; fill one in")
        except StudyError as error:
            raise StudyError(f"{table.name}:{line}: {error}") from error
        padded = cells + [""] * (len(headings) - len(cells))
        yield Entry(line, padded, card, row["answer"], row["kind"], row["seed"])


def card_name(card: Card) -> str:
    return card.id or one_line(card.question) or one_line(card.answer)


def one_line(markdown: str) -> str:
    return " ".join(plain(markdown).split())


def weaknesses(sheet: Sheet, marks: Sequence[Marks]) -> list[Weakness]:
    """The core points that were missed and any that were reversed, the most often first."""
    answers = Counter(entry.card for entry in sheet.entries)
    counts: dict[tuple[Card, str], Counter[Status]] = {}
    for entry, each in zip(sheet.entries, marks, strict=True):
        for point in each.points:
            if point.status == "backwards" or (point.status == "missed" and not point.extra):
                counts.setdefault((entry.card, point.text), Counter())[point.status] += 1
    found = [
        Weakness(card_name(card), one_line(text), answers[card], seen["missed"], seen["backwards"])
        for (card, text), seen in counts.items()
    ]
    return sorted(found, key=lambda each: (-each.missed - each.backwards, -each.backwards))


def marked_rows(sheet: Sheet, marks: Sequence[Marks]) -> Iterator[list[object]]:
    """The table as it came, with the marks in new columns."""
    taken = set(map(heading_key, sheet.headings))
    added = []
    for heading in ("verdict", "score", *_LISTED):
        while heading_key(heading) in taken:
            heading = f"new {heading}"
        added.append(heading)
    yield [*sheet.headings, *added]
    for entry, each in zip(sheet.entries, marks, strict=True):
        points = [p for p in each.points if not p.extra or p.status == "backwards"]
        lists = ("; ".join(one_line(p.text) for p in points if p.status == s) for s in _LISTED)
        yield [*entry.cells, each.verdict, round(each.score, 3), *lists]
