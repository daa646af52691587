"""Moodle's question types as notes, for GIFT and XML alike. All text is Markdown by now."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from studyapp.deck.model import Choice, Details, KeyPoint, Note, Value
from studyapp.exchange.from_html import LOOKS_LIKE_HTML, as_markdown
from studyapp.exchange.model import Converted, Unconvertible, paragraphs
from studyapp.exchange.names import topic_paths

GAP_MARK = "\ufdd2"  # Holds a gap's place while the text around it is converted.
Warn = Callable[[str], None]

_FULL = 99.99
_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d{1,3})?", re.IGNORECASE | re.ASCII)


class Answer(NamedTuple):
    text: str
    credit: float  # Per cent.
    feedback: str = ""
    value: Value | None = None


class Entry(NamedTuple):
    """A question or a description, in its category."""

    category: tuple[str, ...]
    content: Note | str
    where: str


def formatted(text: str, text_format: str) -> str:
    """Text in one of Moodle's formats. Its default is plain text that may have HTML in it."""
    text = text.strip()
    if text_format == "markdown":
        return text
    if text_format == "html" or (text_format[:5] != "plain" and LOOKS_LIKE_HTML.search(text)):
        return as_markdown(text, "html")
    return as_markdown(text, "plain")


def category_path(written: str) -> tuple[str, ...]:
    parts = (part.replace("//", "/").strip() for part in re.split(r"(?<!/)/(?!/)", written))
    return tuple(part for part in parts if not re.fullmatch(r"\$\w+\$|top|", part))


def add_entries(entries: Sequence[Entry], into: Converted) -> None:
    into.title, topics = topic_paths(entry.category for entry in entries)
    for category, content, where in entries:
        topic = topics[category]
        if isinstance(content, Note):
            into.add(topic, content, where)
        else:
            into.intros[topic] = paragraphs(into.intros.get(topic, ""), content)
            into.warn(where, "this is not a question, so it introduces its topic")


def number(written: str) -> Decimal:
    """Exact, so that the middle of 3.141..3.142 is 3.1415."""
    written = written.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?\d+,(?:\d{1,2}|\d{4,})", written):
        written = written.replace(",", ".")
    if not _NUMBER.fullmatch(written) or not math.isfinite(float(written)):
        raise Unconvertible(f"'{written[:40]}' is not a number")
    return Decimal(written)


def choice(question: str, answers: Sequence[Answer], feedback: str, warn: Warn) -> Note:
    """Where one choice earns full marks it is the right one; otherwise all that earn any are."""
    full = sum(answer.credit >= _FULL for answer in answers)
    if full > 1:
        warn("any one of its right choices was enough, and now all are needed")
    choices: dict[str, Choice] = {}
    for text, credit, why, _ in answers:
        right = credit >= _FULL if full else credit > 0
        partly = f"Partly right ({credit:g}%). " if credit > 0 and not right else ""
        if text in choices:
            warn(f"the choice '{text[:40]}' is there twice, and is kept once")
        if right or text not in choices:
            choices[text] = Choice(text, right, f"{partly}{why}".strip())
    return Note("", question, feedback, "choice", details=Details(choices=tuple(choices.values())))


def true_or_false(question: str, truth: bool, whys: Sequence[str], feedback: str) -> Note:
    """`whys` has the feedback on True and on False."""
    choices = Choice("True", truth, whys[0]), Choice("False", not truth, whys[1])
    return Note("", question, feedback, "choice", details=Details(choices=choices))


def short_answer(question: str, answers: Sequence[Answer], feedback: str) -> Note:
    best, *others = _ranked(answers)
    text = paragraphs(best.text, best.feedback, _remarks(others), feedback)
    if text == best.text:
        return Note("", question, text)
    # The key point keeps the feedback out of the marking.
    point = KeyPoint(best.text, tuple(each.text for each in others if each.credit == best.credit))
    return Note("", question, text, details=Details(points=(point,)))


def numerical(question: str, answers: Sequence[Answer], feedback: str, warn: Warn) -> Note:
    best, *others = _ranked(answers)
    if best.value is None:
        raise Unconvertible("it accepts any number")
    if any(other.credit > 0 for other in others):
        warn(f"only {best.value} is marked right; its other answers are in the explanation")
    text = paragraphs(best.feedback, _remarks(others), feedback)
    return Note("", question, text, "number", details=Details(value=best.value))


def matching(question: str, pairs: Iterable[tuple[str, str]], feedback: str, warn: Warn) -> Note:
    kept = []
    for left, right in pairs:
        if left:
            kept.append((left, right))
        elif right:
            warn(f"the spare answer '{right}' matches nothing, so it is left out")
    question = question or "Match the pairs."
    return Note("", question, feedback, "match", details=Details(pairs=tuple(kept)))


def essay(question: str, feedback: str) -> Note:
    return Note("", question, feedback, "essay")


def _ranked(answers: Sequence[Answer]) -> list[Answer]:
    ranked = sorted(answers, key=lambda answer: -answer.credit)
    if not ranked or ranked[0].credit <= 0 or not ranked[0].text:
        raise Unconvertible("no answer is right")
    return ranked


def _remarks(answers: Sequence[Answer]) -> str:
    """The other answers, with what they earn and their feedback."""
    lines = []
    for text, credit, feedback, _ in answers:
        partly = f"Partly right ({credit:g}%)" if credit > 0 else "Wrong"
        line = f"- {'Also right' if credit >= _FULL else partly}: {text or 'anything else'}"
        lines.append(f"{line} — {feedback}".replace("\n", "\n  ") if feedback else line)
    return "\n".join(lines)
