"""Writes notes as Markdown that `parse_topic` reads back the same."""

import re
from collections.abc import Iterable, Iterator

from studyapp.deck import cloze, lists, syntax
from studyapp.deck.model import NO_DETAILS, Details, Note

# Blocks that cannot sit in a heading: code, tables, lists, quotations and display maths.
_BLOCK = re.compile(r"```|~~~|\||[-*+>] |\d+[.)] |\$\$|\\\[")


def write_topic(notes: Iterable[Note], *, title: str = "", intro: str = "") -> str:
    """A whole topic file."""
    blocks = []
    if title:
        import yaml

        blocks.append(f"---\n{yaml.safe_dump({'title': title}, allow_unicode=True)}---\n")
    if intro:
        blocks.append(syntax.escape(intro) + "\n")
    return "\n".join([*blocks, *map(write_note, notes)])


def write_note(note: Note) -> str:
    """One `##` section. Text that looks like deck syntax is escaped, so it stays text."""
    heading, newline, rest = note.question.partition("\n")
    fits = heading == heading.rstrip() and not (newline and _BLOCK.match(heading))
    if not fits or (not note.id and syntax.HEADING_ID.search(heading)):
        heading, rest = "", "\n" + note.question
    first = f"## {heading} {{#{note.id}}}" if note.id else f"## {heading}"
    blocks = [f"{first}\n{syntax.escape(rest)}" if rest else first]
    if rest or cloze.has_deletion(note.answer):
        blocks.append("### Answer")
    if note.answer:
        blocks.append(syntax.escape(note.answer))
    if fields := "\n".join(_fields(note)):
        blocks.append(fields)
    if note.details is not NO_DETAILS:
        blocks += _sections(note.details)
    return "\n\n".join(blocks) + "\n"


def _fields(note: Note) -> Iterator[str]:
    if note.kind in ("recall", "cloze"):
        reads_as = "cloze" if cloze.has_deletion(note.question) else "recall"
        if note.kind != reads_as or (note.kind == "recall" and not note.answer):
            yield f"Kind: {note.kind}"
    elif note.kind == "essay":
        yield "Kind: essay"
    elif note.details.value:
        yield f"Value: {note.details.value}"
    elif note.details.problem:
        yield f"Problem: {note.details.problem}"
    elif note.details.exercise:
        yield f"Exercise: {note.details.exercise}"
    if note.solvers:
        yield f"Solver: {', '.join(note.solvers)}"
    if note.tags:
        yield f"Tags: {', '.join(note.tags)}"


def _sections(details: Details) -> Iterator[str]:
    if details.choices:
        lines = ["### Choices"]
        for choice in details.choices:
            lines.append(_item("- [x] " if choice.right else "- [ ] ", choice.text, "why"))
            if choice.why:
                lines.append(_item("  - why: ", choice.why, "why"))
        yield "\n".join(lines)
    if details.pairs:
        pairs = (" -> ".join(side.replace("->", "\\->") for side in pair) for pair in details.pairs)
        yield "\n".join(["### Pairs", *(_item("- ", pair) for pair in pairs)])
    if details.order:
        steps = (_item(f"{number}. ", step) for number, step in enumerate(details.order, 1))
        yield "\n".join(["### Order", *steps])
    if details.points:
        lines = ["### Key points"]
        for point in details.points:
            lines.append(_item("- extra: " if point.extra else "- ", point.text, "also", "not"))
            lines += [_item("  - also: ", text, "also", "not") for text in point.also]
            lines += [_item("  - not: ", text, "also", "not") for text in point.nots]
        yield "\n".join(lines)


def _item(bullet: str, text: str, *labels: str) -> str:
    first, *rest = text.split("\n")
    lines = [bullet + first]
    for line in rest:
        if (labelled := lists.LABELLED.fullmatch(line)) and labelled[2].lower() in labels:
            line = f"{line[: labelled.start(1)]}\\{line[labelled.start(1) :]}"
        # Four spaces in, no line can be read as a heading, a field or a fence.
        lines.append(f"    {line}" if line else "")
    return "\n".join(lines)
