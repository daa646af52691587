"""Spots answers that hold the right words and say nothing: word lists, and the question again."""

import re
from itertools import pairwise

from studyapp.grading.reading import Reading
from studyapp.grading.rubric import Rubric
from studyapp.grading.terms import Stretch

_LEAST_SALAD = 4  # Terms.
_STUMBLE = re.compile(
    r"\b(?:(?:the|an|their) (?:an?|its?|they|that|which)|(?:the|an|their|of)"
    r" (?:of|to|on|for|with|from|by|is|are|and|or|but|so))(?![\w-])",
    re.IGNORECASE,
)


def _concepts(reading: Reading) -> list[str]:
    return [term.sense.concept for term in reading.terms]


def is_echo(answer: Reading, rubric: Rubric) -> bool:
    """Whether it repeats most of the question and adds nothing.

    Repeating a small part is no echo, since that answers "is it this or that?".
    """
    asked = {(term.sense.concept, term.sign) for term in rubric.question.terms}
    said = {(term.sense.concept, term.sign) for term in answer.terms}
    if not said <= asked:
        return False
    wordings = (each.reading.terms for each in rubric.statements if each.is_true)
    return not any({(t.sense.concept, t.sign) for t in terms} == said for terms in wordings) and (
        len(said) > 0.6 * len(asked)
    )


def is_word_list(answer: Reading, rubric: Rubric) -> bool:
    """Whether it strings terms together with no grammar, and in no order that the card has."""
    runs = [[term.sense.concept for term in stretch.terms] for stretch in answer.stretches]
    size = len(answer.terms)
    if size < _LEAST_SALAD:
        return False
    lone = sum(len(each.terms) == 1 and each.opener != ":" for each in answer.stretches)
    if lone >= _LEAST_SALAD and lone >= 0.6 * size and _has_no_formula(answer):
        return not _wants_list(rubric, lone)
    labels = sum(map(_is_label, answer.stretches))
    if labels >= max(_LEAST_SALAD, 0.75 * len(answer.stretches)):
        return not _wants_list(rubric, labels)
    known = {pair for each in rubric.statements for pair in pairwise(_concepts(each.reading))}
    pairs = [pair for run in runs if len(run) >= _LEAST_SALAD for pair in pairwise(run)]
    if len(pairs) <= size / 2:
        return False
    familiar = sum(pair in known for pair in pairs) / len(pairs)
    if _glue(answer) <= size // 8:
        return familiar < (0.8 if size > _LEAST_SALAD else 0.3)
    return familiar < 0.4 and _stumbles(answer) > size / 30


def _is_label(stretch: Stretch) -> bool:
    """Whether it is a list's item that only names something, as "negative gradient" does."""
    terms = stretch.terms
    named = sum(term.text[0].isalpha() for term in terms)
    says_more = any(term.push or term.negated for term in terms)
    is_short = 0 < named <= 2 and len(stretch.words) <= 3
    return stretch.opener in ("", ",") and is_short and not says_more


def _has_no_formula(answer: Reading) -> bool:
    return all(answer.text[term.start].isalpha() for term in answer.terms)


def _glue(answer: Reading) -> int:
    """How many small words and signs hold it together."""
    words = (word for stretch in answer.stretches for word in stretch.words)
    joins = sum(stretch.opener not in ("", ",", ".", "\n") for stretch in answer.stretches)
    return joins + sum(not (w.sense.concept and answer.text[w.start].isalpha()) for w in words)


def _stumbles(answer: Reading) -> int:
    """How often an article or "of" has no noun to lead to, as in "the of"."""
    return len(_STUMBLE.findall(answer.text))


def _wants_list(rubric: Rubric, items: int) -> bool:
    """Whether the card's own wordings are bare names, and about as many."""
    core = [number for number, point in enumerate(rubric.points) if not point.extra]
    longest = 0
    for number in core:
        readings = [s.reading for s in rubric.statements if s.point == number and s.is_true]
        lists = [
            len(r.stretches)
            for r in readings
            if len(r.terms) <= 2 * len(r.stretches) and not any(term.push for term in r.terms)
        ]
        if not lists:
            return False
        longest += max(lists)
    return items <= longest + 1
