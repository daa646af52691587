"""Reads one Markdown file into notes. A broken card becomes a finding; the others are kept."""

import math
import re
from typing import cast

from studyapp.deck import cloze, lists, syntax
from studyapp.deck.lists import BrokenCard
from studyapp.deck.model import KINDS, NO_DETAILS, Details, Finding, Kind, Note, TopicFile, Value

MAX_CARD_CHARACTERS = 200_000

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_ID = re.compile(syntax.ID)
_NUMBER = r"([-+]?(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d+)?) ?(%?)"
_VALUE = re.compile(rf"{_NUMBER}(?: *(?:±|\+/?-) *{_NUMBER})?", re.IGNORECASE)
_LINK = re.compile(r"(?:[^\s:/,]+:)?[\w-]+(/[\w-]+)?")
_AS_TEXT = "or start the line with \\ to keep it as text"
_NEEDS: dict[Kind, str] = {
    "choice": "'### Choices'",
    "match": "'### Pairs'",
    "order": "'### Order'",
    "number": "'Value:' or 'Problem:'",
    "code": "'Exercise:'",
}


def parse_topic(text: str, file: str) -> TopicFile:
    """`text` has been through `studyapp.text.clean`; `file` names it in findings."""
    findings: list[Finding] = []
    front_matter, text, line = split_front_matter(text, file, findings)
    text = "\n" + text
    line -= 1
    groups: list[list[re.Match[str]]] = []
    for mark in syntax.marks(text):
        if mark["card"]:
            groups.append([mark])
        elif groups:
            groups[-1].append(mark)
        elif mark["fence"]:
            at = line + text.count("\n", 0, mark.end())
            findings.append(Finding(file, at, "error", _unclosed(mark)))
    bounds = [group[0].start() for group in groups] + [len(text)]
    notes, counted = [], 0
    for group, end in zip(groups, bounds[1:], strict=True):
        line += text.count("\n", counted, group[0].end())
        counted = group[0].end()
        try:
            notes.append(_note(text, group, end, line))
        except BrokenCard as broken:
            findings.append(Finding(file, broken.line, "error", str(broken)))
    return TopicFile(front_matter, syntax.unescape(text[: bounds[0]]).strip(), notes, findings)


def split_front_matter(
    text: str, file: str, findings: list[Finding]
) -> tuple[dict[str, object], str, int]:
    """The front matter, the text after it, and the line on which that text starts."""
    found = _FRONT_MATTER.match(text)
    if not found or re.search(r"^## ", found[1], re.MULTILINE):
        return {}, text, 1
    import yaml  # Deferred: most files have no front matter.

    try:
        # The base loader keeps `title: No` and `name: 2024` as text.
        values = yaml.load(found[1], yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError):
        values = None
    if not isinstance(values, dict):
        message = "the front matter is not 'key: value' lines; quote any value that holds a colon"
        findings.append(Finding(file, 1, "error", message))
        values = {}
    settings = {str(key).lower(): value for key, value in values.items()}
    return settings, text[found.end() :], 1 + found[0].count("\n")


def _unclosed(fence: re.Match[str]) -> str:
    return f"this code block is never closed; end it with a line of {fence['fence']}"


def _note(text: str, marks: list[re.Match[str]], end: int, line: int) -> Note:
    if end - marks[0].start() > MAX_CARD_CHARACTERS:
        raise BrokenCard(f"longer than {MAX_CARD_CHARACTERS:,} characters; split the card", line)
    heading, note_id = marks[0]["card"][2:].strip(), ""
    if heading.endswith("}") and (written := syntax.HEADING_ID.search(heading)):
        heading, note_id = heading[: written.start()].rstrip(), written[1].strip()
        if not _ID.fullmatch(note_id):
            raise BrokenCard(f"'{note_id}' is not an id; use letters, digits, - _ and .", line)
    sections, fields = _parts(text, marks, end, line)
    body = syntax.unescape(sections.pop("")[0])
    stated = _stated_kind(*fields["kind"]) if "kind" in fields else None
    if "answer" in sections:
        question, answer = heading + body, syntax.unescape(sections.pop("answer")[0])
    elif stated in (None, "cloze") and cloze.has_deletion(body):
        question, answer = heading + body, ""
    else:
        question, answer = heading, body
    question, answer = question.strip(), answer.strip()
    if not question:
        raise BrokenCard("the card has no question; write one after '##'", line)
    details = _details(sections, fields) if sections or fields else NO_DETAILS
    kind = _kind(stated, question, details, line)
    if kind in ("recall", "essay") and not (answer or details.points or stated):
        raise BrokenCard("the card has no answer; write one under the question", line)
    tags = tuple(dict.fromkeys(_commas(fields["tag"][0]))) if "tag" in fields else ()
    solvers = _links(*fields["solver"]) if "solver" in fields else ()
    return Note(note_id, question, answer, kind, tags, solvers, details, line)


_Parts = dict[str, tuple[str, int]]  # By name: the text, and the line where it starts.


def _parts(text: str, marks: list[re.Match[str]], end: int, line: int) -> tuple[_Parts, _Parts]:
    """A card's sections, the unnamed first one included, and its fields."""
    if len(marks) == 1:
        return {"": (text[marks[0].end() : end], line)}, {}
    sections: _Parts = {"": ("", line)}
    fields: _Parts = {}
    current = ""
    for mark, stop in zip(marks, [*(mark.start() for mark in marks[1:]), end], strict=True):
        if mark["fence"]:
            raise BrokenCard(_unclosed(mark), line)
        if mark["section"]:
            current = mark["section"].lower()
            if current in sections:
                raise BrokenCard(f"a second '### {mark['section']}'; merge the two", line)
            sections[current] = "", line
        elif mark["field"]:
            name, value = mark["field"].lower().removesuffix("s"), mark["value"].strip()
            if name in fields and name not in ("tag", "solver"):
                raise BrokenCard(f"a second '{mark['field']}:'; delete one, {_AS_TEXT}", line)
            fields[name] = f"{fields[name][0]},{value}" if name in fields else value, line
        following = text[mark.end() : stop]
        sections[current] = sections[current][0] + following, sections[current][1]
        line += following.count("\n") + 1
    return sections, fields


def _details(sections: _Parts, fields: _Parts) -> Details:
    if not sections and fields.keys() <= {"tag", "solver", "kind"}:
        return NO_DETAILS
    return Details(
        lists.read_points(*sections["key points"]) if "key points" in sections else (),
        lists.read_choices(*sections["choices"]) if "choices" in sections else (),
        lists.read_pairs(*sections["pairs"]) if "pairs" in sections else (),
        lists.read_order(*sections["order"]) if "order" in sections else (),
        _value(*fields["value"]) if "value" in fields else None,
        _generator(*fields["problem"]) if "problem" in fields else "",
        _generator(*fields["exercise"]) if "exercise" in fields else "",
    )


def implied_kinds(details: Details) -> list[Kind]:
    """The kinds that a card's parts call for; more than one is a mistake."""
    if details is NO_DETAILS:
        return []
    parts: list[tuple[Kind, object]] = [
        ("choice", details.choices),
        ("match", details.pairs),
        ("order", details.order),
        ("number", details.value),
        ("number", details.problem),
        ("code", details.exercise),
    ]
    return [kind for kind, part in parts if part]


def _kind(stated: Kind | None, question: str, details: Details, line: int) -> Kind:
    implied = implied_kinds(details)
    if len(implied) > 1 or (implied and stated and stated != implied[0]):
        kinds = " and ".join(dict.fromkeys([stated or implied[0], *implied]))
        raise BrokenCard(f"the card has competing {kinds} parts; keep one", line)
    if implied:
        return implied[0]
    if stated and stated in _NEEDS:
        raise BrokenCard(f"a {stated} card needs {_NEEDS[stated]}; add it", line)
    kind = stated or ("cloze" if cloze.has_deletion(question) else "recall")
    try:
        if kind == "cloze" and not cloze.deletions(question):
            raise BrokenCard("a cloze card needs a deletion; write {{c1::text}}", line)
    except cloze.ClozeError as error:
        raise BrokenCard(str(error), line) from error
    return kind


def _stated_kind(written: str, line: int) -> Kind:
    if written.lower() not in KINDS:
        raise BrokenCard(f"'{written}' is not a kind; use {', '.join(KINDS)}, {_AS_TEXT}", line)
    return cast(Kind, written.lower())


def _commas(written: str) -> list[str]:
    return [name for part in written.split(",") if (name := part.strip())]


def _links(written: str, line: int) -> tuple[str, ...]:
    links = tuple(_commas(written))
    for link in links:
        if not _LINK.fullmatch(link):
            raise BrokenCard(
                f"'{link}' is not a solver; write name or name/claim, {_AS_TEXT}", line
            )
    return links


def _generator(written: str, line: int) -> str:
    link = _LINK.fullmatch(written)
    if not link or not link[1]:
        raise BrokenCard(f"'{written}' is not a generator; write solver/name, {_AS_TEXT}", line)
    return written


def _value(written: str, line: int) -> Value:
    if found := _VALUE.fullmatch(written.replace("−", "-")):
        number = float(found[1]) / (100 if found[2] else 1)
        tolerance = abs(float(found[3] or 0))
        if found[4] and not found[2]:
            tolerance *= abs(number)  # "200 ± 5%" is relative; "36.8% ± 1%" is in points.
        tolerance /= 100 if found[2] or found[4] else 1
        if math.isfinite(number + tolerance):
            return Value(number, tolerance)
    raise BrokenCard(f"'{written}' is not a value; write it as 0.368 ± 0.005, {_AS_TEXT}", line)
