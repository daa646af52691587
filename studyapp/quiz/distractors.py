"""Sets a short-answer card as a choice, with wrong options from its `not:` lines or other cards."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import isclose
from random import Random
from typing import NamedTuple

from studyapp.deck.model import Card, Choice, Deck
from studyapp.display.markdown import plain
from studyapp.grading.numbers import Unreadable, read_number
from studyapp.quiz.question import Question, pose, with_choices

LONGEST_OPTION = 400

_WRONG_OPTIONS = (3, 2)  # How many to try for, in turn.
_TRUE_OR_FALSE_SHARE = 0.1
_YES_OR_NO = re.compile(r"\W*(yes|no|true|false)\s*([.,;:!]|$)", re.IGNORECASE)
_SMALL_WORDS = frozenset({"a", "an", "the", "of", "to", "in", "is", "it", "and", "or"})


class _Material(NamedTuple):
    rights: list[str]
    wrongs: list[str]
    choice_prompt: str
    truth_prompt: str


def as_choice(
    card: Card, seed: int, deck: Deck, related: Callable[[Card], Sequence[Card]]
) -> Question | None:
    """A choice, or a true or false; None where there is no wrong option that is safe to offer."""
    material = _from_points(card) or _from_related(card, deck, related(card))
    if material is None:
        return None
    rng = Random(seed)
    question = pose(card, seed)._replace(why=card.answer if card.details.points else "")
    if rng.random() >= _TRUE_OR_FALSE_SHARE and (options := _balanced(material, rng)):
        right, *wrongs = options
        choices = [Choice(right, True), *(Choice(wrong, False) for wrong in wrongs)]
        question = question._replace(text=card.question + material.choice_prompt, answer=right)
        return with_choices(question, choices, rng)
    is_true = rng.random() < 0.5
    statement = rng.choice(material.rights if is_true else material.wrongs)
    text = f"{card.question}\n\n{material.truth_prompt}\n\n> {statement}"
    question = question._replace(text=text, answer=str(is_true), why=card.answer)
    return with_choices(question, [Choice("True", is_true), Choice("False", not is_true)], rng)


def _balanced(material: _Material, rng: Random) -> list[str] | None:
    """A right option, then wrong ones. Every rank by length is as likely, so length is no clue."""
    sides = [(right, *_either_side(right, material.wrongs, rng)) for right in material.rights]
    for count in _WRONG_OPTIONS:
        by_rank = [
            [each for each in sides if len(each[1]) >= below and len(each[2]) >= count - below]
            for below in range(count + 1)
        ]
        if all(by_rank):
            below = rng.randint(0, count)
            right, shorter, longer = rng.choice(by_rank[below])
            above = count - below
            nearest = rng.sample(shorter[: 2 * below], below) + rng.sample(
                longer[: 2 * above], above
            )
            return [right, *nearest]
    return None


def _either_side(right: str, wrongs: list[str], rng: Random) -> tuple[list[str], list[str]]:
    """The shorter and the longer, nearest first. One of equal length may fall on either side."""
    length = _length(right)
    gaps = [(_length(each) - length + rng.random() - 0.5, each) for each in wrongs]
    gaps.sort(key=lambda gap: abs(gap[0]))
    return [text for gap, text in gaps if gap < 0], [text for gap, text in gaps if gap >= 0]


def _from_points(card: Card) -> _Material | None:
    points = card.details.points
    true = {_Wording.of(text).text for point in points for text in (point.text, *point.also)}
    nots = {_Wording.of(text).text: text for point in points for text in point.nots}
    wrongs = [_sentence(text) for wording, text in nots.items() if wording not in true]
    if not wrongs:
        return None
    return _Material(
        [_sentence(point.text) for point in points],
        wrongs,
        "\n\nWhich of these is right?",
        "Is this true or false?",
    )


def _from_related(card: Card, deck: Deck, related: Sequence[Card]) -> _Material | None:
    if not _fits_an_option(card.answer):
        return None
    asked = _Wording.of(card.question)
    # Another card may ask the same and answer it in other words.
    words = _words(card.question)
    twins = [each.answer for each in related if _words(each.question) == words]
    points = [text for point in card.details.points for text in (point.text, *point.also)]
    taken = [_Wording.of(text) for text in (card.answer, *twins, *points)]
    for group in deck.synonyms:
        terms = [_Wording.of(term) for term in group]
        taken += terms if any(term.terms == taken[0].terms for term in terms) else []
    pool = {
        each.answer: _Wording.of(each.answer) for each in related if _fits_an_option(each.answer)
    }
    uses = Counter(term for wording in pool.values() for term in wording.terms)
    common = {term for term, count in uses.items() if count > max(2, len(pool) / 2)}
    wrongs = {
        wording.text: answer
        for answer, wording in pool.items()
        if (wording.number is None) == (taken[0].number is None)
        and wording.text != asked.text
        and not any(wording.may_mean(other, common) for other in taken)
    }
    if not wrongs:
        return None
    options = [_one_paragraph(text) for text in (card.answer, *wrongs.values())]
    return _Material(options[:1], options[1:], "", "True or false? The answer is:")


class _Wording(NamedTuple):
    text: str  # As displayed, in one case.
    terms: frozenset[str]
    number: float | None

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(markdown: str) -> "_Wording":
        shown = unicodedata.normalize("NFC", plain(markdown))
        text = " ".join(shown.casefold().split()).rstrip(".")
        words = _words(text)
        # A word's first letters stand in for its stem, in any language.
        terms = {word[:6].removesuffix("s") if word.isalpha() else word for word in words}
        return _Wording(text, frozenset(terms - _SMALL_WORDS or terms or {text}), _number(text))

    def may_mean(self, other: "_Wording", common: set[str]) -> bool:
        """Errs towards yes: to lose a distractor costs little."""
        if self.number is not None and other.number is not None:
            both_whole = self.number.is_integer() and other.number.is_integer()
            return isclose(self.number, other.number, rel_tol=0 if both_whole else 0.02)
        if self.terms <= other.terms or other.terms <= self.terms:
            return True
        mine, theirs = self.terms - common, other.terms - common
        return 2 * len(mine & theirs) >= max(min(len(mine), len(theirs)), 1)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _number(text: str) -> float | None:
    if not re.search(r"\d", text) or re.search("[a-z]{5}", text):
        return None
    try:
        return read_number(text)
    except Unreadable:
        return None


def _fits_an_option(answer: str) -> bool:
    is_layout = re.search(r"```|~~~|!\[|\n\s*([-*+|>]|\d+\.) ", answer)
    return 0 < len(answer) <= LONGEST_OPTION and not is_layout and not _YES_OR_NO.match(answer)


def _length(option: str) -> int:
    return len(_Wording.of(option).text)


def _one_paragraph(text: str) -> str:
    return " ".join(text.split())


def _sentence(text: str) -> str:
    """With a capital and no full stop, so that style does not tell points from `not:` lines."""
    text = _one_paragraph(text).removesuffix(".")
    return text[0].upper() + text[1:] if re.match(r"(a|[a-z][a-z']+)[ ,-]", f"{text} ") else text
