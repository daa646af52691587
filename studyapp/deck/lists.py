"""The lists under `### Key points`, `### Choices`, `### Pairs` and `### Order`."""

import re
from dataclasses import dataclass, field
from textwrap import dedent

from studyapp.deck.model import Choice, KeyPoint
from studyapp.deck.spans import masked
from studyapp.deck.syntax import SPACE

_ITEM = re.compile(rf" ?(?:[-*+]|\d{{1,9}}[.)])(?:{SPACE}+|$)(.*)")
LABELLED = re.compile(r"\s*+(?:[-*+]\s+)?(\\*)(also|not|why):\s*(.*)", re.IGNORECASE)
_TASK = re.compile(r"\[([ \xa0xX]?)\]\s*(.*)", re.DOTALL)
_ARROW = re.compile(r"(?<!\\)(?:->|→)")
_SPACED_ARROW = re.compile(r"\s->\s")
# The way to part two sides whose stray ` or $ would pair up across the arrow.
_LEADING_ARROW = re.compile(r"\n-> ")
POINT_LABEL = re.compile(r"\\*+(?:also|not|extra):", re.IGNORECASE)


class BrokenCard(ValueError):
    """A card cannot be read; the text says why, and what to do."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


@dataclass
class _Item:
    line: int
    # The item's own lines come first, with no label; then each `also:`, `not:` or `why:`.
    parts: list[tuple[str, list[str]]] = field(default_factory=list)

    def texts(self, label: str) -> tuple[str, ...]:
        return tuple(
            "\n".join([lines[0], dedent("\n".join(lines[1:]))]).strip()
            for name, lines in self.parts
            if name == label
        )

    @property
    def text(self) -> str:
        return self.texts("")[0]


def _items(body: str, first_line: int, labels: tuple[str, ...] = ()) -> list[_Item]:
    items: list[_Item] = []
    after_blank = False
    for number, line in enumerate(dedent(body).split("\n"), first_line):
        labelled = LABELLED.fullmatch(line) if items else None
        if labelled and labelled[2].lower() not in labels:
            labelled = None
        if labelled and not labelled[1]:
            items[-1].parts.append((labelled[2].lower(), [labelled[3]]))
        elif item := _ITEM.fullmatch(line):
            items.append(_Item(number, [("", [item[1]])]))
        elif items and (line[:1] in " \t" or not after_blank):
            items[-1].parts[-1][1].append(line.replace("\\", "", 1) if labelled else line)
        elif line.strip():
            raise BrokenCard("text outside the list; start it with '- ' or move it up", number)
        after_blank = not line.strip()
    for each in items:
        if not each.text:
            raise BrokenCard("an empty list item; fill it in or delete it", each.line)
    return items


def read_points(body: str, line: int) -> tuple[KeyPoint, ...]:
    points = []
    for item in _items(body, line, ("also", "not")):
        extra = item.text[:6].lower() == "extra:"
        text = item.text[6:].strip() if extra else item.text
        if not text:
            raise BrokenCard("an empty key point; fill it in or delete it", item.line)
        if POINT_LABEL.match(text):
            text = text.removeprefix("\\")
        points.append(KeyPoint(text, item.texts("also"), item.texts("not"), extra))
    return tuple(points)


def read_choices(body: str, line: int) -> tuple[Choice, ...]:
    choices = []
    for item in _items(body, line, ("why",)):
        task = _TASK.fullmatch(item.text)
        if not task or not task[2]:
            raise BrokenCard("not a choice; write '- [x] right' or '- [ ] wrong'", item.line)
        choices.append(Choice(task[2], task[1].lower() == "x", "\n".join(item.texts("why"))))
    if len(choices) < 2:
        raise BrokenCard("fewer than two choices; add one as '- [ ] text'", line)
    if not any(choice.right for choice in choices):
        raise BrokenCard("no choice is right; mark one with '- [x]'", line)
    return tuple(choices)


def read_pairs(body: str, line: int) -> tuple[tuple[str, str], ...]:
    pairs = []
    for item in _items(body, line):
        plain = masked(item.text)
        arrow = (
            _SPACED_ARROW.search(plain) or _LEADING_ARROW.search(item.text) or _ARROW.search(plain)
        )
        sides = (item.text[: arrow.start()], item.text[arrow.end() :]) if arrow else ("", "")
        left, right = (side.strip().replace("\\->", "->") for side in sides)
        if not left or not right:
            raise BrokenCard("not a pair; write '- left -> right'", item.line)
        pairs.append((left, right))
    if len(pairs) < 2:
        raise BrokenCard("fewer than two pairs; add one as '- left -> right'", line)
    return tuple(pairs)


def read_order(body: str, line: int) -> tuple[str, ...]:
    steps = tuple(item.text for item in _items(body, line))
    if len(steps) < 2:
        raise BrokenCard("fewer than two steps to order; add one as '2. step'", line)
    return steps
