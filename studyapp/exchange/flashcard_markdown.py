"""Reads the Markdown of hashcards, repeater and Obsidian: Q:, A:, C:, `::` and `?`."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from studyapp.deck.model import Note
from studyapp.deck.spans import masked
from studyapp.display.markdown import media_names
from studyapp.errors import StudyError
from studyapp.exchange.literal import deletion
from studyapp.exchange.model import Converted, tag_names
from studyapp.exchange.names import file_inside, file_name, link_target, media_target
from studyapp.exchange.source import Source

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:(?!Q:|A:|C:).*\n)*?)---[ \t]*\n")
_TITLE = re.compile(r"""^(?:name|title) *[:=] *["']?(.*?)["']?$""", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_TAG = re.compile(r"(?<!\S)#flashcards(?:/(\S+))?(?!\S)")
_BLOCK = r"^ *{0}[^`\n]*\n(?:(?! *{0}).*\n)*+ *{0} *$"
_FENCED = re.compile(f"({'|'.join(map(_BLOCK.format, ['````', '```', '~~~']))})", re.MULTILINE)
_RULE = re.compile(r"\s*-{3,}\s*")
_HEADING = re.compile(r"#{1,6} ")
_INLINE = re.compile(r"(?<!:):{2,3}(?!:)")
_BRACKETS = re.compile(r"(?<![\\\[])(?<!!)\[((?:[^\[\]\n]|\[[^\[\]\n]*+\])++)\](?!\()")
_HIGHLIGHT = re.compile(r"==(?![\s=])((?:(?!==).)++)(?<!\s)==")
_EMBED = re.compile(r"!\[\[([^\[\]|\n]++)(?:\|[^\[\]\n]*+)?\]\]")
_MEDIA = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|mp[34]|wav|ogg|m4a|webm|mov|pdf)$", re.I)


class _Line(NamedTuple):
    number: int
    text: str
    bare: str  # With code and maths blotted out: only this can hold a marker.


class _Block(NamedTuple):
    marker: str  # Q, C, or "" for a paragraph that has none.
    lines: list[_Line]


def read_flashcards(source: Source, folder: Path | None, into: Converted, topic: str = "") -> None:
    """`folder` is where the file's images are."""
    into.positional_clozes = True
    text = source.text
    if re.search(r"(?m)^## .*\{#[\w.-]+\}$", text) and not re.search(r"(?m)^[QC]:", text):
        raise StudyError(f"{source.name}: this is a studyapp deck already; use 'studyapp add'")
    if front := _FRONT_MATTER.match(text):
        title = _TITLE.search(front[1])
        into.title = title[1] if title and not topic else into.title
        text = _newlines(front) + text[front.end() :]
    if "<!--SR:" in text:
        into.warn_once(source.name, "Obsidian's due dates are left out, so its cards start as new")
    tags = tag_names(_TAG.findall(text))
    lines = _lines(text)
    if unclosed := re.search(r"(?m)^ *(?:```[^`\n]*|~~~.*)$", _FENCED.sub(_newlines, text)):
        line = unclosed.string.count("\n", 0, unclosed.start()) + 1
        into.warn(f"{source.name}:{line}", "this code block is never closed")
    # Markers are capitals, unless the whole file has them small: "c: speed of light" is text.
    small = not any(line.bare.lstrip().startswith(("Q:", "C:")) for line in lines)
    marker = re.compile(r" {0,3}([QAC]):(?!:)[ \t]*", re.IGNORECASE if small else re.NOFLAG)
    reader = _Reader(source.name, folder, into, topic, tags, marker)
    for block in _blocks(lines, marker):
        reader.read(block)
    if reader.prose:
        count = f"{len(reader.prose)} in all"
        into.warn(f"{source.name}:{reader.prose[0]}", f"lines outside cards are left out ({count})")


def _newlines(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _masked(text: str) -> str:
    """Like `masked`, but line for line."""
    if not re.search(r"[`$\\~]", text):
        return text
    blotted = list(masked(text))
    for newline in re.finditer("\n", text):
        blotted[newline.start()] = "\n"
    return "".join(blotted)


def _lines(text: str) -> list[_Line]:
    # A stray backtick or dollar sign must not pair up with one in the next card.
    pieces = _FENCED.split(text)
    bare = "".join(
        _masked(piece) if index % 2 else "".join(map(_masked, re.split(r"(?m)^(?=[QAC]:)", piece)))
        for index, piece in enumerate(pieces)
    )
    kept, position = [], 0
    for unwanted in re.finditer(f"{_COMMENT.pattern}|{_TAG.pattern}", bare, re.DOTALL):
        kept.append((position, unwanted.start(), _newlines(unwanted)))
        position = unwanted.end()
    kept.append((position, len(text), ""))
    text, bare = ("".join(each[a:b] + gap for a, b, gap in kept) for each in (text, bare))
    pairs = zip(text.split("\n"), bare.split("\n"), strict=True)
    return [_Line(number, *pair) for number, pair in enumerate(pairs, 1)]


def _blocks(lines: list[_Line], marker: re.Pattern[str]) -> Iterator[_Block]:
    block, after_blank = _Block("", []), True
    for line in lines:
        found = marker.match(line.bare)
        opens = found[1].upper().replace("A", "") if found else ""
        blank, rule = not line.text.strip(), _RULE.fullmatch(line.bare)
        # In a marked card, `::` starts another only in a paragraph of its own.
        inline = after_blank and _separator(line) and not _awaits_answer(block, marker)
        if opens or rule or (inline if block.marker else blank):
            yield block
            block = _Block(opens, [])
        if not rule and (block.marker or not blank):
            block.lines.append(line)
        after_blank = blank
    yield block


def _awaits_answer(block: _Block, marker: re.Pattern[str]) -> bool:
    answers = (marker.match(line.bare) for line in block.lines[1:])
    last = next((line.bare for line in reversed(block.lines) if line.bare.strip()), "")
    return block.marker == "Q" and (not any(answers) or bool(marker.fullmatch(last)))


def _separator(line: _Line) -> re.Match[str] | None:
    return _INLINE.search(line.bare) if "::" in line.bare and "{{c" not in line.bare else None


def _joined(lines: list[_Line]) -> str:
    return "\n".join(line.text for line in lines).strip()


def _cloze(text: str, pattern: re.Pattern[str]) -> str:
    """The text with a numbered deletion for each match outside code and maths, or ""."""
    pieces, position = [], 0
    for number, found in enumerate(pattern.finditer(_masked(text)), 1):
        pieces += [text[position : found.start()], deletion(number, text[slice(*found.span(1))])]
        position = found.end()
    return "".join(pieces) + text[position:] if pieces else ""


class _Reader:
    def __init__(
        self,
        name: str,
        folder: Path | None,
        into: Converted,
        topic: str,
        tags: tuple[str, ...],
        marker: re.Pattern[str],
    ) -> None:
        self.name, self.folder, self.into = name, folder, into
        self.topic, self.tags, self.marker = topic, tags, marker
        self.prose: list[int] = []

    def read(self, block: _Block) -> None:
        lines = block.lines
        if not block.marker:
            self.unmarked(lines)
            return
        # A heading at the end belongs to the cards that follow.
        while not lines[-1].text.strip() or (
            _HEADING.match(lines[-1].bare) and lines[-3:-2] and self.ends_card(lines)
        ):
            self.leave_out([lines.pop()])
        where = f"{self.name}:{lines[0].number}"
        split = next((at for at, x in enumerate(lines) if at and self.marker.match(x.bare)), 0)
        if block.marker == "C":
            self.bracketed(self.after_marker(lines), where)
        elif split and (answer := self.after_marker(lines[split:])):
            self.add(self.after_marker(lines[:split]), answer, where)
        else:
            self.into.skip(where, "the question has no answer; give it one after 'A:'")

    def ends_card(self, lines: list[_Line]) -> bool:
        return not lines[-2].text.strip() and not self.marker.fullmatch(lines[-3].bare)

    def after_marker(self, lines: list[_Line]) -> str:
        return self.marker.sub("", _joined(lines), 1).strip()

    def bracketed(self, text: str, where: str) -> None:
        if question := _cloze(text, _BRACKETS):
            # Here a backslash keeps a bracket visible; in a deck, it would start maths.
            question = re.sub(r"\\\[([^\\^_=\[\]]*+)\\\]", r"[\1]", question)
            self.add(question, "", where, is_cloze=True)
        else:
            self.into.skip(where, "the cloze hides nothing; put the answer in [brackets]")

    def unmarked(self, lines: list[_Line]) -> None:
        while lines and _HEADING.match(lines[0].bare):
            self.leave_out([lines.pop(0)])
        split = next((at for at, line in enumerate(lines) if line.bare.strip() in ("?", "??")), 0)
        where = f"{self.name}:{lines[0].number}" if lines else ""
        if split:
            sides = _joined(lines[:split]), _joined(lines[split + 1 :])
            self.add_sides(*sides, where, both_ways="??" in lines[split].bare)
        elif any(map(_separator, lines)):
            for line in lines:
                self.inline(line)
        elif question := _cloze(_joined(lines), _HIGHLIGHT):
            self.add(question, "", where, is_cloze=True)
        else:
            self.leave_out(lines)

    def inline(self, line: _Line) -> None:
        if found := _separator(line):
            question = re.sub(r"^\s*[-*+] ", "", line.text[: found.start()]).strip()
            answer, where = line.text[found.end() :].strip(), f"{self.name}:{line.number}"
            self.add_sides(question, answer, where, both_ways=found[0] == ":::")
        else:
            self.leave_out([line])

    def leave_out(self, lines: list[_Line]) -> None:
        for line in lines:
            if self.marker.match(line.bare):
                self.into.skip(f"{self.name}:{line.number}", "an answer with no 'Q:' before it")
            elif line.text.strip():
                self.prose.append(line.number)

    def add_sides(self, question: str, answer: str, where: str, *, both_ways: bool) -> None:
        if not question or not answer:
            self.into.skip(where, "one side of the card is empty")
            return
        self.add(question, answer, where)
        if both_ways:
            self.add(answer, question, where)

    def add(self, question: str, answer: str, where: str, *, is_cloze: bool = False) -> None:
        question, answer = self.with_media(question), self.with_media(answer)
        note = Note("", question, answer, "cloze" if is_cloze else "recall", self.tags)
        self.into.add(self.topic, note, where)

    def with_media(self, text: str) -> str:
        """Takes along the pictures and sounds that lie in the file's own folder or below it."""
        text = _EMBED.sub(lambda embed: f"![]({link_target(embed[1])})", text)
        for name in filter(_MEDIA.search, media_names(text)):
            relative = name.removeprefix("@/").removeprefix("./")
            if self.folder and (path := file_inside(self.folder, relative)):
                kept = file_name(f"{self.topic}/{relative}" if self.topic else relative)
                self.into.media[kept] = partial(lambda file: [file.read_bytes()], path)
                for written in (name, f"<{name}>", link_target(name)):
                    text = text.replace(f"]({written}", f"]({media_target(kept)}")
        return text
