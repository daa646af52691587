"""Turns tokens into terms: the things that a text mentions, in stretches between its joins."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from studyapp.grading.lexicon import Lexicon, Sense
from studyapp.grading.tokens import Token, is_symbol, listed_pairs, tokenise

SENTENCE_GAP, LIST_GAP = 1.0, 0.25
# How far apart each join or mark sets the text on its two sides.
_GAPS = (
    dict.fromkeys(".;!?", SENTENCE_GAP)
    | dict.fromkeys(("contrast", "\n"), 0.7)
    | dict.fromkeys(("clause", "—", "–"), 0.35)
    | dict.fromkeys(("list", ","), LIST_GAP)
    | dict.fromkeys(("condition", ":", "(", ")"), 0.15)
)
_EXCEPTING = ("unless", "until")
OPERATOR_WORDS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_REFUSALS = [[verb, *end] for verb in ("don't", "doesn't") for end in ("", ",", ".")]
_NEVER_AFTER_ARTICLE = ("is", "are", "was", "has", "will", "would", "and", "or", "in", ",", ".")
_LONGEST_PHRASE = 6


@dataclass(slots=True)
class Term:
    """A word, phrase, number or piece of a formula. Later passes fill in how it is used."""

    text: str
    sense: Sense
    start: int
    end: int
    link: tuple[str, str, str] | None = None  # For a piece of a formula: left, operator, right.
    push: int = 0  # 1 if it is said to be high or rising, and -1 for low or falling.
    negated: bool = False
    rank: int = 0  # In a comparison: 1 on the greater side, and -1 on the lesser.
    aside: bool = False  # It comes after "than" or "instead of".

    @property
    def turn(self) -> int:
        """-1 if the words around it reverse its meaning."""
        return (self.push or 1) * (-1 if self.negated else 1)

    @property
    def sign(self) -> int:
        return self.sense.pole * self.turn


@dataclass(slots=True)
class Stretch:
    """Words with no join between them, fillers included."""

    gap: float  # From the stretch before.
    opener: str  # The join that starts it.
    words: list[Term] = field(default_factory=list)

    @property
    def terms(self) -> list[Term]:
        return [word for word in self.words if word.sense.concept]

    @property
    def excepts(self) -> bool:
        """Whether its join makes it the opposite of a condition."""
        return self.opener in _EXCEPTING

    @property
    def denies(self) -> bool:
        return any(
            word.sense.role in ("negators", "rejecters") or word.sense[1:3] == ("<present>", -1)
            for word in self.words
        )


def stretches(
    text: str,
    lexicon: Lexicon,
    expected: Collection[str] = (),
    lists: Collection[tuple[str, str]] = (),
) -> list[Stretch]:
    """Typos of `expected` words are corrected, and known `lists` are read in their usual order."""
    tokens = tokenise(text)
    for start, pair in listed_pairs(text).items() if lists else ():
        if pair[::-1] in lists and pair not in lists:
            at = bisect_left(tokens, start, key=lambda token: token.start)
            if tuple(token.text for token in tokens[at : at + 3 : 2]) == pair:
                tokens[at], tokens[at + 2] = tokens[at + 2], tokens[at]
    if expected:
        tokens = [
            token._replace(text=lexicon.respelt(token.text, expected))
            if token.kind == "word" and token.text not in expected
            else token
            for token in tokens
        ]
    found = [Stretch(SENTENCE_GAP, "")]
    for word in _words(_without_hyphens(tokens), lexicon):
        gap = _GAPS.get(word.sense.role)
        if gap is None:
            found[-1].words.append(word)
        elif found[-1].words:
            found.append(Stretch(gap, word.text))
        elif gap > found[-1].gap:
            found[-1].gap, found[-1].opener = gap, word.text
    return [stretch for stretch in found if stretch.words]


def _without_hyphens(tokens: list[Token]) -> list[Token]:
    """Keeps the operators of formulas, and reads the others as punctuation."""
    kept: list[Token] = []
    for index, token in enumerate(tokens):
        if token.kind == "operator" and token.text in "-*/":
            left, right = _operands(tokens, index)
            is_formula = (
                left
                and right
                and (
                    (is_symbol(left) and is_symbol(right))
                    or left.text == "squared"
                    or (token.text == "/" and (is_symbol(left) or is_symbol(right)))
                )
            )
            if not is_formula:
                if token.text == "-" and not (left and left.end == token.start):
                    kept.append(token._replace(kind="mark", text=":"))
                elif token.text == "/" and left and left.end < token.start:
                    kept.append(token._replace(kind="mark", text=","))
                continue
        kept.append(token)
    return kept


def _operands(tokens: list[Token], index: int) -> tuple[Token | None, Token | None]:
    def first(side: list[Token]) -> Token | None:
        token = next((token for token in side if token.text not in "()[]"), None)
        return token if token and token.kind in ("word", "number") else None

    return first(tokens[max(index - 3, 0) : index][::-1]), first(tokens[index + 1 : index + 4])


def _words(tokens: list[Token], lexicon: Lexicon) -> Iterator[Term]:
    index = 0
    while index < len(tokens):
        token, length = tokens[index], 1
        if token.kind == "operator":
            yield from _operation(tokens, index, lexicon)
        elif token.kind == "mark":
            if not _is_formula_bracket(tokens, index):
                yield Term(token.text, Sense(token.text), token.start, token.end)
        else:
            ahead = tokens[index : index + _LONGEST_PHRASE]
            texts = [t.text for t in takewhile(lambda t: t.kind in ("word", "number"), ahead)]
            length, sense = lexicon.phrase(texts)
            if length == 1 and token.quantity:
                sense = Sense("content", f"#{token.quantity.value:g}", quantity=token.quantity)
            elif not index and (pole := _reply(tokens)):
                sense = Sense("content", "<yes>", pole, graded=True)
            elif token.text == "a" and _is_variable(tokens, index):
                sense = Sense("content", "a")
            yield Term(" ".join(texts[:length]), sense, token.start, ahead[length - 1].end)
        index += length


def _reply(tokens: list[Token]) -> int:
    """1 if the text opens with "yes", and -1 with a "no" that does not belong to the next word."""
    if tokens[0].text in ("yes", "yeah", "yep"):
        return 1
    if tokens[0].text in ("it", "they") and [each.text for each in tokens[1:3]] in _REFUSALS:
        return -1
    alone = len(tokens) == 1 or tokens[1].kind == "mark" or tokens[1].text in ("it", "they", "you")
    return -(tokens[0].text == "nope" or (tokens[0].text == "no" and alone))


def _is_variable(tokens: list[Token], index: int) -> bool:
    """Whether an "a" is a name or a symbol: an article leads to a noun."""
    after = tokens[index + 1] if index + 1 < len(tokens) else None
    if not after or after.kind == "operator" or after.text in _NEVER_AFTER_ARTICLE:
        return True
    return after.end - after.start < len(after.text)


def _is_formula_bracket(tokens: list[Token], index: int) -> bool:
    if tokens[index].text not in "()":
        return False
    near = tokens[max(index - 1, 0) : index + 2]
    return any(token.kind == "operator" or is_symbol(token) for token in near)


def _operation(tokens: list[Token], index: int, lexicon: Lexicon) -> Iterator[Term]:
    """The operator as a word, and as a link that holds its two operands in order."""
    token = tokens[index]
    if word := OPERATOR_WORDS.get(token.text):
        sense = lexicon.phrase(word.split())[1]._replace(graded=token.text in "+-")
        yield Term(word, sense, token.start, token.end)
    left, right = _operands(tokens, index)
    if left and left.text == "squared":
        left, _ = _operands(tokens, tokens.index(left, max(index - 3, 0)))
    if left and right and is_symbol(left) and is_symbol(right):
        first, second = left.text, right.text
        if token.text in "+*" and first > second:
            first, second = second, first
        link = first, token.text, second
        yield Term("".join(link), Sense("content", " ".join(link)), left.start, right.end, link)
