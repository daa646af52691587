"""Spots answers that say nothing: word lists, the question again, and "I don't know"."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from studyapp.grading.reading import Reading
from studyapp.grading.rubric import Rubric
from studyapp.grading.terms import Stretch
from studyapp.grading.vectors import Floats

_JOINS = (
    (",", "/"),
    ("and", "or"),
    ("a", "an", "the"),
    ("is", "are", "was", "it", "it's", "they", "you", "we", "can", "has", "have", "that", "be"),
    ("so", "because", "since", "but", "if", "when", "which", "while", "then", ":", ";", "."),
)
_GIVING_UP = re.compile(
    r"(?:sorry,? )?(?:i(?:['’]?m| am| have)? )?(?:really )?"
    r"(?:(?:do not|don['’]?t|cannot|can['’]?t) (?:know|remember|recall)|no (?:idea|clue)|not sure)"
    r"(?: (?:this|that|it|the answer)(?: one)?)?(?:,? sorry)?\W*",
    re.IGNORECASE,
)
_STUMBLE = re.compile(
    r"\b(?:(?:the|an|their) (?:an?|its?|they|that|which)|(?:the|an|their|of)"
    r" (?:of|to|on|for|with|from|by|is|are|and|or|but|so))(?![\w-])",
    re.IGNORECASE,
)


def says_nothing(answer: Reading, rubric: Rubric) -> bool:
    return bool(_GIVING_UP.fullmatch(answer.text)) or _is_echo(answer, rubric)


def _is_echo(answer: Reading, rubric: Rubric) -> bool:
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


def shape(answer: Reading, rubric: Rubric) -> Floats:
    """Measures of how far the answer is prose, rather than terms strung together."""
    parts, size = answer.stretches, len(answer.terms)
    joins = Counter(word.text for part in parts for word in part.words if not word.sense.concept)
    joins.update(part.opener for part in parts)
    lone = sum(len(part.terms) == 1 and part.opener != ":" for part in parts)
    counts = [
        *(len(parts), lone, _glue(answer), _stumbles(answer)),
        sum(pair in rubric.couples for pair in pairwise(answer.concepts)),
        sum(bool(term.push or term.negated) for term in answer.terms),
        sum(not answer.text[term.start].isalpha() for term in answer.terms),
        sum(term.text.endswith(("ed", "es", "ly")) for term in answer.terms),
        *(sum(joins[word] for word in kind) for kind in _JOINS),
    ]
    return np.array(
        [
            *(min(count / size, 1) for count in counts),
            sum(map(_is_label, parts)) / len(parts),
            np.tanh(len(parts) / 6),
            np.tanh(size / 8),
            np.tanh(max(len(part.terms) for part in parts) / 6),
            _wants_list(rubric, len(parts)),
        ],
        np.float32,
    )


def _is_label(stretch: Stretch) -> bool:
    """Whether it is a list's item that only names something, as "negative gradient" does."""
    terms = stretch.terms
    named = sum(term.text[0].isalpha() for term in terms)
    says_more = any(term.push or term.negated for term in terms)
    is_short = 0 < named <= 2 and len(stretch.words) <= 3
    return stretch.opener in ("", ",") and is_short and not says_more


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
