"""Reads GIFT."""

import re
from collections.abc import Iterator
from functools import partial

from studyapp.deck.cloze import BLANK
from studyapp.deck.model import Note, Value
from studyapp.exchange.literal import literal
from studyapp.exchange.model import Converted, Track, Unconvertible, tag_names
from studyapp.exchange.moodle import questions
from studyapp.exchange.moodle.questions import GAP_MARK, Answer, Entry, Warn, number
from studyapp.exchange.names import note_id
from studyapp.exchange.source import Source

# An escaped character waits as a surrogate, which clean text never holds, while we split.
_SPECIAL = "\\:#={}~n"
_HIDDEN = {character: chr(0xD900 + at) for at, character in enumerate(_SPECIAL)}
_REVEALED = str.maketrans({v: "\n" if k == "n" else k for k, v in _HIDDEN.items()})
_ESCAPE = re.compile(rf"\\([{re.escape(_SPECIAL)}])")
_FORMAT = re.compile(r"\s*\[(html|markdown|plain|moodle)\]", re.IGNORECASE)
_WEIGHT = re.compile(r"\s*%(-?\d{1,3}(?:[.,]\d+)?)%")
_CATEGORY = re.compile(r"\$CATEGORY:(.*)", re.IGNORECASE)
_TRUTH = {"T": True, "TRUE": True, "F": False, "FALSE": False}


def read_gift(source: Source, track: Track) -> Converted:
    into, entries = Converted(), []
    category: tuple[str, ...] = ()
    for line, text, comments in track(list(_blocks(source.text)), "Converting questions"):
        where = f"{source.name}:{line}"
        if named := _CATEGORY.match(text):
            category = questions.category_path(named[1])
            continue
        try:
            title, text = _title(_ESCAPE.sub(lambda escape: _HIDDEN[escape[1]], text))
            content = _question(text, title, partial(into.warn, where))
        except Unconvertible as error:
            into.skip(where, str(error))
            continue
        if isinstance(content, Note):
            ids, tags = _metadata("id", comments), _metadata("tag", comments)
            content = content._replace(id=note_id("".join(ids[:1])), tags=tag_names(tags))
            into.labels[content] = title
        entries.append(Entry(category, content, where))
    questions.add_entries(entries, into)
    return into


def _blocks(text: str) -> Iterator[tuple[int, str, str]]:
    """What stands between blank lines: its first line's number, its text and its comments."""
    lines: list[str] = []
    comments: list[str] = []
    start = 0
    for at, line in enumerate(map(str.strip, [*text.split("\n"), ""]), 1):
        if line.startswith("//"):
            comments.append(line)
        elif not lines and _CATEGORY.match(line):
            yield at, line, ""
        elif line:
            start = start if lines else at
            lines.append(line)
        else:
            if lines:
                yield start, "\n".join(lines), "\n".join(comments)
            lines, comments = [], []


def _metadata(key: str, comments: str) -> list[str]:
    found = re.findall(rf"\[{key}:((?:\\\]|[^\[\]\n])++)\]", comments)
    return [value.replace("\\]", "]").strip() for value in found]


def _title(text: str) -> tuple[str, str]:
    if text.startswith("::") and "::" in text[2:]:
        title, _, text = text[2:].partition("::")
        return title.translate(_REVEALED).strip(), text
    return "", text


def _split_format(text: str, default: str) -> tuple[str, str]:
    stated = _FORMAT.match(text)
    return (text[stated.end() :], stated[1].lower()) if stated else (text, default)


def _text(written: str, default: str) -> str:
    text, text_format = _split_format(written, default)
    if text_format != "markdown":
        text = text.replace("\n", " ")  # Only an escaped line break is meant.
    return questions.formatted(text.translate(_REVEALED), text_format)


def _question(text: str, title: str, warn: Warn) -> Note | str:
    text, text_format = _split_format(text, "moodle")
    before, opens, rest = text.partition("{")
    body, closes, after = rest.partition("}")
    if not opens and "}" not in text:
        return _text(text, text_format)
    if not closes or "}" in before or "{" in body:
        raise Unconvertible(r"its braces do not pair up; write \{ and \} for braces in text")
    if "{" in after:
        raise Unconvertible("it has two sets of answers; put a blank line between questions")
    # A full stop after the answers of a whole question leaves no gap to fill.
    if after.strip() in ("", ".") and (not after.strip() or before.rstrip()[-1:] in "?.!"):
        question = _text(before, text_format) or literal(title)
    else:
        question = _text(before + GAP_MARK + after, text_format).replace(GAP_MARK, BLANK)
    body, _, general = body.partition("####")
    return _note(question, body.strip(), _text(general, text_format), text_format, warn)


def _note(question: str, body: str, feedback: str, text_format: str, warn: Warn) -> Note:
    if not body:
        return questions.essay(question, feedback)
    if body.startswith("#"):
        numbers = [_numeric(each, text_format) for each in _written_answers(body[1:])]
        return questions.numerical(question, numbers, feedback, warn)
    verdict, *whys = body.split("#", 2)
    if (truth := _TRUTH.get(verdict.strip().upper())) is not None:
        if_wrong, if_right, *_ = (_text(why, text_format) for why in [*whys, "", ""])
        by_choice = (if_right, if_wrong) if truth else (if_wrong, if_right)
        return questions.true_or_false(question, truth, by_choice, feedback)
    written = _written_answers(body)
    if "~" in body:
        if body[0] not in "=~":
            raise Unconvertible("its first choice starts with neither = nor ~")
        choices = [_answer(each, text_format, text_format) for each in written]
        return questions.choice(question, choices, feedback, warn)
    if body[0] == "=" and all("->" in each.partition("#")[0] for each in written):
        sides = (each[1:].split("->", 1) for each in written)
        pairs = [(_text(left, text_format), _text(right, "plain")) for left, right in sides]
        return questions.matching(question, pairs, feedback, warn)
    answers = [_answer(each, "plain", text_format) for each in written]
    return questions.short_answer(question, answers, feedback)


def _written_answers(body: str) -> list[str]:
    """Each with its = or ~, which a lone answer may leave out."""
    pieces = (piece.strip() for piece in re.split(r"(?=[=~])", body))
    return [piece if piece[0] in "=~" else f"={piece}" for piece in pieces if piece]


def _parts(written: str) -> tuple[str, float, str]:
    """An answer's text, credit and feedback."""
    credit, text = 100.0 * (written[0] == "="), written[1:]
    if weight := _WEIGHT.match(text):
        credit, text = float(weight[1].replace(",", ".")), text[weight.end() :]
    text, _, feedback = text.partition("#")
    return text.strip(), credit, feedback


def _answer(written: str, text_format: str, feedback_format: str) -> Answer:
    text, credit, feedback = _parts(written)
    return Answer(_text(text, text_format), credit, _text(feedback, feedback_format))


def _numeric(written: str, text_format: str) -> Answer:
    text, credit, feedback = _parts(written)
    text = text.translate(_REVEALED)
    if text in ("", "*"):
        return Answer("", credit, _text(feedback, text_format))
    if ".." in text:
        low, high = map(number, text.split("..", 1))
        middle, tolerance = (low + high) / 2, (high - low) / 2
    else:
        first, _, second = text.partition(":")
        middle, tolerance = number(first), number(second or "0")
    value = Value(float(middle), abs(float(tolerance)))
    return Answer(str(value), credit, _text(feedback, text_format), value)
