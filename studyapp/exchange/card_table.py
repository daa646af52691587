"""Reads a table of cards: a spreadsheet, or text pasted from Quizlet or Knowt."""

import re
from collections.abc import Sequence

from studyapp.deck.model import Choice, Details, Note
from studyapp.deck.parse import parse_topic
from studyapp.exchange.columns import SIDES, Columns, find_columns
from studyapp.exchange.from_html import LOOKS_LIKE_HTML, as_markdown
from studyapp.exchange.literal import readable_deletions
from studyapp.exchange.model import (
    Converted,
    Markup,
    Options,
    Track,
    Unconvertible,
    paragraphs,
    tag_names,
)
from studyapp.exchange.names import note_id
from studyapp.exchange.source import Source
from studyapp.exchange.table import Table, find_header, picked, text_table, trimmed

_DASHES = (" - ", " – ", " — ", " = ", ": ")
# Two cells that start with a letter and hold nothing that Markdown or a deck would read.
_ORDINARY = re.compile(r"{0}\t{0}".format(r"[^\W\d_][^\\`*_~\]&<$\n\t{]{0,9999}+")).fullmatch


def table_of(source: Source, options: Options) -> Table:
    """Quizlet's separators can be any text, and it quotes nothing."""
    between, row_end, text = options.separator, options.row_separator, source.text
    if not row_end and "\n" not in text.strip() and not between:
        pieces = text.strip().rstrip(";").split(";")
        between = next((s for s in "\t," if pieces[1:] and all(s in p for p in pieces)), "")
        row_end = between and ";"
    between = between or _dash(text)
    if not row_end and len(between) < 2 and between not in ('"', "\n"):
        return text_table(source, [SIDES], between)
    between = between or ("\t" if "\t" in text else ",")
    row_end, rows, line = row_end or "\n", [], 1
    for piece in text.split(row_end):
        if cells := trimmed(piece.strip("\n").split(between, -1 if options.columns else 1)):
            rows.append((line + piece.count("\n", 0, len(piece) - len(piece.lstrip())), cells))
        line += piece.count("\n") + row_end.count("\n")
    return Table(source.name, rows, assumed=source.assumed)


def _dash(text: str) -> str:
    """What parts the lines of a list such as "term - definition", unless they make a table."""
    lines = [line for line in text[:20_000].split("\n")[:100] if line.strip()]
    if any(re.search(r'\t|(?:^|[,;])"', line) for line in lines):
        return ""
    for dash in _DASHES:
        # A comma before the dash may be the separator; one after it is only punctuation.
        terms = [line.partition(dash)[0] for line in lines if dash in line]
        plain_terms = sum(not re.search("[,;|]", term) for term in terms)
        tabular = sum(bool(re.search(r"[,;|](?! )", line)) for line in lines)
        if (
            len(terms) >= 0.7 * len(lines)
            and min(plain_terms, len(lines) - tabular) > len(terms) / 2
        ):
            return dash
    return ""


def read_card_tables(tables: Sequence[Table], options: Options, track: Track) -> Converted:
    """Each sheet is a topic. Where some have a header, those without are taken for notes."""
    into = Converted()
    headed = [table for table in tables if find_header(table.rows, SIDES)]
    wanted = headed or [t for t in tables if any(len(cells) > 1 for _, cells in t.rows)] or tables
    for table in tables:
        if not any(table is each for each in wanted):
            into.skip(table.name, "the sheet has no question and answer columns")
            continue
        columns = find_columns(table, options, into)
        _Reader(table, columns, options, into).read(table.sheet if wanted[1:] else "", track)
    return into


class _Reader:
    def __init__(self, table: Table, columns: Columns, options: Options, into: Converted) -> None:
        self.table, self.columns, self.options, self.into = table, columns, options, into

    def read(self, topic: str, track: Track) -> None:
        roles, into = self.columns.roles, self.into
        two_sides = roles == {"question": 0, "answer": 1} and not self.options.markup
        notes = into.topics.setdefault(topic, [])
        for line, cells in track(self.columns.rows, "Converting rows"):
            # The commonest row takes a short way: there may be hundreds of thousands.
            if two_sides and len(cells) == 2 and _ORDINARY("\t".join(cells)):
                notes.append(Note("", cells[0], cells[1]))
                into.cards += 1
                continue
            where = f"{self.table.name}:{line}"
            said = picked(cells, roles)
            try:
                into.add(said.get("topic") or topic, self.note(said, cells, where), where)
            except Unconvertible as error:
                into.skip(where, str(error))

    def doubt_markup(self, cells: list[str], where: str) -> None:
        if any(map(LOOKS_LIKE_HTML.search, cells)):
            self.into.warn_once(where, "HTML is kept as typed; --markup html converts it")

    def note(self, said: dict[str, str], cells: list[str], where: str) -> Note:
        markup: Markup = "markdown" if said.get("format", "").lower() == "markdown" else "plain"
        markup = self.options.markup or markup
        if markup == "plain" and not self.options.markup:
            self.doubt_markup(cells, where)
        if surplus := list(filter(None, cells[self.columns.width :])):
            said["answer"] = self.rejoined([said["answer"], *surplus])
            self.into.warn_once(where, "cells beyond the last column are added to the answer")
        question, answer, explanation = (
            as_markdown(said.get(role, ""), markup)
            for role in ("question", "answer", "explanation")
        )
        if not question:
            raise Unconvertible("the row has no question")
        written = said.get("tags", "")
        tags = tag_names(re.split("[,;]", written) if re.search("[,;]", written) else [written])
        note = Note(
            note_id(said.get("id", "")), question, paragraphs(answer, explanation), tags=tags
        )
        texts = [cells[at] if at < len(cells) else "" for at in self.columns.choices]
        if said.get("details"):
            return _detailed(note, said["details"], explanation)
        if any(texts):
            choices = _choices(texts, said["answer"], markup)
            return note._replace(answer=explanation, kind="choice", details=Details((), choices))
        kind = said.get("kind", "").lower()
        if kind != "recall" and readable_deletions(question):
            return note._replace(kind="cloze")
        if not note.answer:
            raise Unconvertible(f"'{said['question'][:40]}' has no answer")
        return note._replace(kind="essay") if kind == "essay" else note

    def rejoined(self, cells: list[str]) -> str:
        """Cells that an unquoted separator may have cut, as in 1,000 or "red, green"."""
        separator = self.table.separator
        if separator not in (",", ";"):
            return "\n".join(filter(None, cells))
        text = cells[0]
        for cell in cells[1:]:
            in_number = text[-1:].isdigit() and cell[:1].isdigit()
            text += (text and separator + " " * (not in_number)) + cell
        return text


def _choices(texts: list[str], answer: str, markup: Markup) -> tuple[Choice, ...]:
    """The answer is a choice's text, or else letters or numbers."""
    right = {at for at, text in enumerate(texts) if text and text.casefold() == answer.casefold()}
    if not right and re.fullmatch(r"[a-z1-9](?:[ ,;]+[a-z1-9])*", answer.lower()):
        keys = re.findall(r"\w", answer.lower())
        right = {int(key) - 1 if key.isdigit() else ord(key) - ord("a") for key in keys}
    if not right or not all(at < len(texts) and texts[at] for at in right):
        raise Unconvertible(f"the answer '{answer[:40]}' is none of the choices")
    return tuple(Choice(as_markdown(t, markup), at in right) for at, t in enumerate(texts) if t)


def _detailed(note: Note, details: str, explanation: str) -> Note:
    """Our own export keeps a card's fields and lists in one cell, as a deck has them."""
    stem = "{{c1::x}}" if readable_deletions(note.question) else "x"
    topic = parse_topic(f"## {stem}\n\n### Answer\n\nx\n\n{details}\n", "")
    if topic.findings or len(topic.notes) != 1:
        cause = topic.findings[0].message if topic.findings else "they hold another card"
        raise Unconvertible(f"its details cannot be read: {cause}")
    parts = topic.notes[0]
    answer = note.answer if parts.kind in ("recall", "essay", "cloze") else explanation
    answer = paragraphs(answer, parts.answer[1:].strip())  # Any text that is neither.
    return parts._replace(id=note.id, question=note.question, answer=answer, tags=note.tags)
