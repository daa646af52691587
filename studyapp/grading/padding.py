"""Spots answers that hold the right words and say nothing: word lists, and the question again."""

from itertools import pairwise

from studyapp.grading.reading import Reading
from studyapp.grading.rubric import Rubric

_LEAST_SALAD = 4  # Terms.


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
    words = [word for stretch in answer.stretches for word in stretch.words]
    concepts = _concepts(answer)
    glue = sum(not word.sense.concept or not answer.text[word.start].isalpha() for word in words)
    glue += sum(stretch.opener not in ("", ",", ".", "\n") for stretch in answer.stretches)
    if len(concepts) < _LEAST_SALAD or glue > len(concepts) // 8:
        return False
    if len(concepts) < 1.5 * len(answer.stretches):
        return not _wants_list(rubric, len(answer.stretches))
    known = {pair for each in rubric.statements for pair in pairwise(_concepts(each.reading))}
    runs = [[term.sense.concept for term in stretch.terms] for stretch in answer.stretches]
    pairs = [pair for run in runs if len(run) > _LEAST_SALAD for pair in pairwise(run)]
    return len(pairs) > len(concepts) / 2 and sum(map(known.__contains__, pairs)) < 0.8 * len(pairs)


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
