"""Anki's text export: a table under `#key:value` lines."""

import html
import re

from studyapp.errors import StudyError
from studyapp.exchange.anki.notes import AnkiNote, make_notes
from studyapp.exchange.anki.templates import NoteType, Template
from studyapp.exchange.from_html import LOOKS_LIKE_HTML
from studyapp.exchange.model import Converted, Options, Track
from studyapp.exchange.names import topic_paths
from studyapp.exchange.source import Source
from studyapp.exchange.table import picked, text_table

_ROLES = ("guid", "notetype", "deck", "tags")
_KEYS = rf"separator|html|columns|if matches|tags|deck|notetype|(?:{'|'.join(_ROLES)}) column"
HEADER = re.compile(rf"^#[ ]?({_KEYS}) *:(.*)", re.IGNORECASE | re.MULTILINE)
# Headers and comments. A line that has cells, such as "#1<tab>first", is neither.
_PREAMBLE = re.compile(rf"(?:(?:#[ ]?(?:{_KEYS}) *:.*|#[^\t\n]*+\t*|[ \t]*)\n)*+", re.IGNORECASE)
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "pipe": "|", "colon": ":"}


def is_anki_text(text: str) -> bool:
    preamble = _preamble(text)
    first_row = text[len(preamble) : len(preamble) + 2000].partition("\n")[0]
    return bool(HEADER.search(preamble)) or ("#" in preamble and "\t" in first_row)


def _preamble(text: str) -> str:
    found = _PREAMBLE.match(text)
    return found[0] if found else ""


def read_anki_text(source: Source, options: Options, track: Track) -> Converted:
    preamble = _preamble(source.text)
    headers = {key.lower(): _value(written) for key, written in HEADER.findall(preamble)}
    body = "\n" * preamble.count("\n") + source.text[len(preamble) :]
    separator = options.separator or _separator(headers, source.name)
    rows = text_table(source._replace(text=body), separator=separator).rows
    columns = _columns(headers, source.name)
    if separator and rows and separator not in body and (columns or "{{c" not in body):
        raise StudyError(f"{source.name}: no row has the separator {separator!r}; give --separator")
    if options.markup or "html" in headers:
        is_html = (options.markup or headers["html"].lower()) in ("html", "true")
    else:
        is_html = bool(LOOKS_LIKE_HTML.search(body))
    into, notes = Converted(universal_ids="guid" in columns), []
    for line, cells in rows:
        said = {role: text for role, text in picked(cells, columns).items() if text}
        fields = [cell for at, cell in enumerate(cells) if at not in columns.values()] or [""]
        if not is_html:
            fields = [html.escape(field, quote=False).replace("\n", "<br>") for field in fields]
        note_type = _note_type(said.get("notetype", headers.get("notetype", "")), fields)
        tags = f"{headers.get('tags', '')} {said.get('tags', '')}".split()
        deck = tuple(filter(None, said.get("deck", headers.get("deck", "")).split("::")))
        where = f"{source.name}:{line}"
        if note_type.name and not re.search("basic|cloze|occlusion", note_type.name.lower()):
            why = f"the file lacks the templates of '{note_type.name}', so its first field is asked"
            into.warn_once(where, why)
        notes.append(AnkiNote(said.get("guid", ""), note_type, fields, tags, deck, where))
    into.title, topics = topic_paths(note.deck for note in notes)
    for note in track(notes, "Converting notes"):
        for made, _ in make_notes(note, into):
            into.add(topics[note.deck], made, note.where)
            if made.kind == "recall" and not made.answer:
                into.warn(note.where, "the card has no answer")
    return into


def _value(written: str) -> str:
    """Without the empty cells that a spreadsheet adds, unless it is itself a separator."""
    return written.strip(" \t,;") or written[:1]


def _separator(headers: dict[str, str], name: str) -> str:
    written = headers.get("separator", "")
    separator = _SEPARATORS.get(written.lower(), written)
    if len(separator) > 1 or separator == '"':
        raise StudyError(f"{name}: '{written}' is no separator; use {', '.join(_SEPARATORS)}")
    return separator


def _columns(headers: dict[str, str], name: str) -> dict[str, int]:
    columns = {}
    for role in _ROLES:
        written = headers.get(f"{role} column", "0")
        if not re.fullmatch(r"[0-9]{1,4}", written):
            raise StudyError(f"{name}: '#{role} column:{written}' needs a column's number")
        if int(written):
            columns[role] = int(written) - 1
    return columns


def _note_type(name: str, fields: list[str]) -> NoteType:
    """The file has only the type's name, so its cards are taken to be those of Anki's own types."""
    names = [str(number) for number in range(max(len(fields), 3))]
    optional = "optional reversed" in name.lower()
    back = "".join(f"<p>{{{{{field}}}}}</p>" for field in names[3 if optional else 2 :])
    back = "{{FrontSide}}{{1}}" + (back if len(fields) > 2 else "")
    if re.search(r"\{\{c\d[\d,]*::", fields[0]):
        return NoteType(name, names, [Template("Cloze", "{{cloze:0}}", back)], is_cloze=True)
    templates = [Template("Card 1", "{{0}}", back)]
    if "reversed" in name.lower():
        front = "{{#2}}{{1}}{{/2}}" if optional else "{{1}}"
        templates.append(Template("Card 2", front, "{{FrontSide}}{{0}}"))
    return NoteType(name, names, templates)
