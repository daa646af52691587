"""Writes GIFT, with text as HTML so that Moodle leaves its maths alone."""

import re
from collections.abc import Iterator
from decimal import Decimal

from studyapp.deck.cloze import faces
from studyapp.deck.model import Choice, Note
from studyapp.display.markdown import media_names, plain
from studyapp.exchange.model import paragraphs
from studyapp.exchange.outgoing import Item, Outgoing
from studyapp.exchange.to_html import to_html

_LONGEST_TYPED = 40  # Moodle marks a short answer letter for letter.


def gift_text(outgoing: Outgoing) -> str:
    blocks, topic = [], None
    for item in outgoing.self_contained():
        if item.topic != topic:
            topic = item.topic
            path = (name.replace("/", "//") for name in (outgoing.deck.title, item.title))
            blocks.append(f"$CATEGORY: {' '.join('/'.join(path).split())}")
        blocks += _questions(item, outgoing)
    return "\n\n".join(blocks) + "\n"


def _questions(item: Item, outgoing: Outgoing) -> Iterator[str]:
    note = item.note
    texts = [note.question, note.answer, *(choice.text for choice in note.details.choices)]
    if any(map(media_names, texts)):
        outgoing.warn(item, "GIFT holds no files, so its media must be added in Moodle")
    if note.kind == "order":
        outgoing.warn(item, "GIFT has no ordering, so its steps are matched to their places")
    if note.kind != "cloze":
        yield _question(note.id, note, note.question, _answers(note))
        return
    for number, (question, hidden) in faces(note.question).items():
        answers = _recalled(hidden, [], note.answer)
        yield _question(f"{note.id}.{number}", note, question, answers)


def _question(name: str, note: Note, question: str, answers: list[str]) -> str:
    tags = "".join(f" [tag:{tag}]" for tag in (tag.replace("]", r"\]") for tag in note.tags))
    lines = [line for line in answers if line]
    body = "\n".join(["", *(f"  {line}" for line in lines), ""]) if lines[1:] else "".join(lines)
    if note.kind == "number":
        body = f"#{body}"
    return f"// [id:{name}]{tags}\n::{name}::[html]{_html(question)} {{{body}}}"


def _answers(note: Note) -> list[str]:
    details, points = note.details, note.details.points
    listed = "\n".join(f"- {point.text}".replace("\n", "\n  ") for point in points)
    explained = paragraphs(note.answer, listed and f"Key points:\n\n{listed}")
    if details.choices:
        return [*_choices(details.choices), _feedback(explained)]
    if details.value:
        value, tolerance = (format(Decimal(repr(part)), "f") for part in details.value)
        return [f"={value}:{tolerance}", _feedback(explained)]
    if pairs := details.pairs or [(step, str(at)) for at, step in enumerate(details.order, 1)]:
        # Moodle shows the right-hand sides in a menu, as plain text.
        lines = [f"={_html(left)} -> {_escaped(plain(right))}" for left, right in pairs]
        return [*lines, _feedback(explained)]
    if note.kind == "recall" and not points:
        return _recalled(note.answer, [], "")
    if note.kind == "recall" and len(points) == 1 and note.answer.startswith(points[0].text):
        rest = note.answer.removeprefix(points[0].text)
        if rest[:2] in ("", "\n\n"):
            return _recalled(points[0].text, list(points[0].also), rest.strip())
    return [_feedback(explained)]


def _recalled(answer: str, others: list[str], explanation: str) -> list[str]:
    """A short answer if it can be typed exactly, and otherwise an essay with a model answer."""
    if all(map(_can_be_typed, [answer, *others])):
        return [*(f"={_escaped(each)}" for each in [answer, *others]), _feedback(explanation)]
    return [_feedback(paragraphs(answer, explanation))]


def _can_be_typed(answer: str) -> bool:
    # Moodle takes * for a wildcard, -> for a pair, and a leading % or [ for a weight or a format.
    awkward = re.search(r"^[%\[]|[*\n<>&]", answer) or plain(answer) != answer
    return 0 < len(answer) <= _LONGEST_TYPED and not awkward


def _choices(choices: tuple[Choice, ...]) -> list[str]:
    texts = [choice.text for choice in choices]
    rights = sum(choice.right for choice in choices)
    if texts == ["True", "False"] and rights == 1:
        wrong, right = sorted(choices, key=lambda choice: choice.right)
        whys = f"#{_html(wrong.why)}#{_html(right.why)}" if wrong.why or right.why else ""
        return [right.text.upper() + whys.rstrip("#")]
    lines = []
    for text, is_right, why in choices:
        if rights == 1:
            sign = "=" if is_right else "~"
        else:
            share = 100 / rights if is_right else -100 / (len(choices) - rights)
            sign = f"~%{round(share, 5):.7g}%"
        lines.append(sign + _html(text) + (why and f" #{_html(why)}"))
    return lines


def _feedback(markdown: str) -> str:
    return markdown and f"####{_html(markdown)}"


def _html(markdown: str) -> str:
    text = to_html(markdown)
    if text[:1] in ("%", "[") or text.startswith("//"):
        text = f"<span>{text}</span>"
    return _escaped(text)


def _escaped(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text).replace("\n", r"\n")
