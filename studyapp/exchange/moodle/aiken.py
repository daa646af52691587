"""Reads Aiken: a question, lettered choices, and an ANSWER line."""

import re
from dataclasses import dataclass, field

from studyapp.deck.model import Choice, Details, Note
from studyapp.exchange.literal import literal
from studyapp.exchange.model import Converted, Unconvertible
from studyapp.exchange.source import Source

CHOICE = re.compile(r"^[ \t]*([A-Z])[.)][ \t]*(.*)", re.IGNORECASE | re.MULTILINE)
ANSWER = re.compile(r"^[ \t]*ANSWER[ \t]*:(.*)", re.IGNORECASE | re.MULTILINE)
_LETTERS = re.compile(r"[A-Z](?:[ ,;]++[A-Z])*+(?=[.)]|$)")


@dataclass
class _Question:
    lines: list[str] = field(default_factory=list)
    choices: dict[str, str] = field(default_factory=dict)

    def takes(self, letter: str) -> bool:
        """Whether a line with this letter is the next choice, unlike "E. coli lives where?"."""
        return bool(self.lines) and ord(letter) == ord("A") + len(self.choices)

    def note(self, answer: str) -> Note:
        if not self.lines:
            raise Unconvertible("an ANSWER line with no question before it")
        if len(self.choices) < 2:
            raise Unconvertible("fewer than two choices; letter them A, B and so on")
        letters = _LETTERS.match(answer.upper())
        right = set(re.findall("[A-Z]", letters[0])) if letters else set()
        if not right or not right <= self.choices.keys():
            raise Unconvertible(f"the answer '{answer[:40]}' is not the letter of a choice")
        choices = tuple(Choice(literal(text), key in right) for key, text in self.choices.items())
        return Note("", literal("\n".join(self.lines)), "", "choice", details=Details((), choices))


def read_aiken(source: Source) -> Converted:
    into, question, start = Converted(), _Question(), 0
    after_blank = False
    for at, line in enumerate(map(str.strip, source.text.split("\n")), 1):
        where, choice = f"{source.name}:{at}", CHOICE.match(line)
        if answer := ANSWER.match(line):
            try:
                into.add("", question.note(answer[1].strip()), where)
            except Unconvertible as error:
                into.skip(where, str(error))
            question = _Question()
        elif choice and question.takes(choice[1].upper()):
            question.choices[choice[1].upper()] = choice[2]
        elif choice and line[1] == ")" and not question.lines:
            into.skip(where, "a choice with no question before it")
        elif line:
            if question.choices:
                into.skip(where, f"the question on line {start} has no ANSWER line before this one")
                question = _Question()
            elif question.lines and after_blank:
                question.lines.append("")
            start = start if question.lines else at
            question.lines.append(line)
        after_blank = not line
    if question.lines:
        into.skip(f"{source.name}:{start}", "the question has no ANSWER line")
    return into
