"""Fits the marker's judges: `python -m benchmarks.marking_training GRADED [ANSWERS.csv]`.

GRADED is a folder of the public sets, and ANSWERS.csv holds further answers to the bundled cards.
Of the public sets, only the tuning questions are read. The result replaces
studyapp/grading/weights.json, unless --cross-validate asks for an estimate instead.
"""

import argparse
import json
import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

from threadpoolctl import threadpool_limits

from benchmarks.marking import report_marks
from benchmarks.marking_data import (
    PUBLIC_SETS,
    RIGHT,
    TUNING_ANSWERS,
    UNREAD_ANSWERS,
    Answer,
    Course,
    public_answers,
    without_points,
)
from benchmarks.marking_fitting import TYPED, Bag, fit
from studyapp.deck.model import Card, Details
from studyapp.grading.judges import WEIGHTS, Judges
from studyapp.grading.marker import Marker
from studyapp.grading.verdict import Examination

FOLDS = 4
ANSWERS_PER_SET = 2500
SCALED = ("mohler", "saf")
OPPOSITE_WORDS = """
high/low higher/lower highest/lowest more/less fewer/more small/large smaller/larger most/least
increase/decrease increases/decreases raises/lowers reduces/raises reduce/raise rises/falls up/down
better/worse best/worst easy/hard easier/harder same/different simple/complex deep/shallow
fast/slow can't/can cannot/can don't/do doesn't/does never/always above/below weak/strong
"""


class Example(NamedTuple):
    answer: Answer
    source: str
    found: Examination


def deck_made(card: Card, random: Random) -> Iterator[Answer]:
    """Answers put together from the card's own lines, to a copy of the card that lacks them."""
    points = card.details.points
    for turn in range(4):
        lines = [point.also[turn % len(point.also)] if point.also else "" for point in points]
        rest = [
            point._replace(also=tuple(each for each in point.also if each != line))
            for point, line in zip(points, lines, strict=True)
        ]
        core = [at for at, point in enumerate(points) if not point.extra]
        said = {at: line for at, line in enumerate(lines) if at in core or random.random() < 0.4}
        yield _made(card, rest, "correct", said)
        if len(said) > 1:
            dropped = random.choice(core)
            yield _made(card, rest, "partial", {at: said[at] for at in said if at != dropped})
        at = random.choice([at for at, point in enumerate(points) if point.nots] or [0])
        if points[at].nots:
            line = random.choice(points[at].nots)
            rest[at] = rest[at]._replace(nots=tuple(n for n in points[at].nots if n != line))
            yield _made(card, rest, "backwards", said | {at: line})


def thinned(answer: Answer, random: Random) -> Answer:
    """To a card that has lost half of its lines, as if its author had foreseen less."""

    def some(lines: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(line for line in lines if random.random() < 0.5)

    points = [p._replace(also=some(p.also), nots=some(p.nots)) for p in answer.card.details.points]
    return answer._replace(card=answer.card._replace(details=Details(tuple(points))))


def reversals(card: Card, random: Random) -> Iterator[Answer]:
    """The reference as it stands, and with one word turned to its opposite."""
    swaps = [
        (found.span(), new)
        for pair in OPPOSITE_WORDS.split()
        for old, new in permutations(pair.split("/"))
        for found in re.finditer(rf"\b{old}\b", card.answer, re.IGNORECASE)
    ]
    for (start, end), new in random.sample(swaps, min(len(swaps), 2)):
        yield Answer(card, "backwards", card.answer[:start] + new + card.answer[end:])
        yield Answer(card, "correct", f"I think {card.answer}", 1.0)


def _made(card: Card, points: list, kind: str, lines: dict[int, str]) -> Answer:
    return Answer(card._replace(details=Details(tuple(points))), kind, ". ".join(lines.values()))


def examined(marker: Marker, answers: Sequence[Answer], source: str) -> list[Example]:
    found = ((answer, marker.examine(answer.card, answer.text)) for answer in answers)
    return [
        Example(answer, source, each) for answer, each in found if isinstance(each, Examination)
    ]


def keyed_examples(course: Course, typed: list[Answer]) -> list[Example]:
    random = Random(0)
    cards = [card for card in course.cards.values() if card.details.points]
    made = [answer for card in cards for answer in deck_made(card, random)]
    # A model answer is right by its key points alone, and a right answer is wrong for another card.
    made += [Answer(card._replace(answer=""), "correct", card.answer) for card in cards]
    right = [answer for answer in typed if answer.kind in RIGHT]
    strays = [
        Answer(card, "stray", stray.text)
        for card in cards
        for stray in random.choices(right, [len(answer.text) ** 0.7 for answer in right], k=9)
        if stray.card != card
    ]
    sources = {TYPED: typed + strays, "deck": made, "thinned": [thinned(a, random) for a in typed]}
    return [each for name in sources for each in examined(course.marker, sources[name], name)]


def plain_examples(typed: list[Answer], graded: Path) -> list[Example]:
    marker = Marker()
    scores = dict.fromkeys(RIGHT, 1.0) | {"partial": 0.2}
    bare = [without_points(each._replace(score=scores.get(each.kind, 0))) for each in typed]
    random = Random(0)
    cards = dict.fromkeys(answer.card for answer in bare)
    bare += [answer for card in cards for answer in reversals(card, random)]
    examples = examined(marker, bare, TYPED)
    for name in PUBLIC_SETS:
        answers = public_answers(graded, name, "tuning")
        size = min(len(answers), ANSWERS_PER_SET)
        examples += examined(marker, sorted(Random(0).sample(answers, size)), name)
    return examples


def missed_bags(examples: list[Example]) -> Iterator[Bag]:
    for answer, source, found in examples:
        core = found.points.measures[[not point.extra for point in found.rubric.points]]
        weight = 0.4 if source == "deck" else 0.7 if answer.kind == "stray" else 1.0
        if answer.kind in ("partial", "backwards"):
            yield Bag(core, 1, source, weight * (2 if answer.kind == "partial" else 0.3))
        elif answer.kind in ("stray", "wrong"):
            yield Bag(core, 1, source, weight)
            yield from (Bag(row[None], 1, source, weight / 3) for row in core)
        elif answer.kind != "salad":
            yield from (Bag(row[None], answer.kind not in RIGHT, source, weight) for row in core)


def reversed_bags(examples: list[Example]) -> Iterator[Bag]:
    for answer, source, found in examples:
        if answer.kind != "salad" and (answer.kind or answer.score > 0.8):
            label = answer.kind in ("backwards", "contradictory")
            weight = 0.15 if answer.kind == "stray" else 0.4 if source == "deck" else 1.0
            # A set that labels no contradictions gives only sound answers, and needs no offset.
            yield Bag(found.reversals.measures, label, source if answer.kind else TYPED, weight)


def worth_bags(examples: list[Example]) -> Iterator[Bag]:
    for answer, source, found in examples:
        if answer.kind != "backwards":
            # Marks on a scale say more than right or wrong does.
            yield Bag(found.overall[None], answer.score, source, 2 if source in SCALED else 1)


def right_bags(examples: list[Example]) -> Iterator[Bag]:
    for answer, source, found in examples:
        if answer.kind != "salad":
            label = answer.score if source in SCALED else answer.kind in RIGHT
            yield Bag(found.summary[None], label, source)


def fit_judges(keyed: list[Example], plain: list[Example]) -> Judges:
    return Judges(
        missed=fit(list(missed_bags(keyed)), units=4, decay=0.001),
        reversed=fit(list(reversed_bags(keyed)), units=6, decay=0.004),
        reversed_plain=fit(list(reversed_bags(plain)), units=4, decay=0.005),
        worth=fit(list(worth_bags(plain)), units=2, decay=0.01, monotone=False),
        right=fit(list(right_bags(plain)), units=4, decay=0.003, monotone=False),
    )


def cross_validate(course: Course, keyed: list[Example], plain: list[Example]) -> None:
    """Marks each unread answer with judges that were fitted without its card."""

    def fold(answer: Answer) -> int:
        return crc32(answer.card.id.encode()) % FOLDS

    judges = [
        fit_judges(*([e for e in examples if fold(e.answer) != n] for examples in (keyed, plain)))
        for n in range(FOLDS)
    ]
    unread = course.answers(UNREAD_ANSWERS)
    for title, marker, answers in (
        ("With the deck's key points", course.marker, unread),
        ("With the model answers alone", Marker(), [without_points(each) for each in unread]),
    ):
        print(title)
        report_marks([(a, marker.mark(a.card, a.text, judges[fold(a)])) for a in answers])


def save(judges: Judges) -> None:
    weights = {
        name: [layer.astype(float).round(3).tolist() for layer in network]
        for name, network in judges._asdict().items()
    }
    WEIGHTS.write_text(json.dumps(weights, separators=(",", ":")) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graded", type=Path)
    parser.add_argument("answers", type=Path, nargs="?")
    parser.add_argument("--cross-validate", action="store_true")
    arguments = parser.parse_args()
    course = Course()
    typed = course.answers(TUNING_ANSWERS) + course.answers(UNREAD_ANSWERS)
    if arguments.answers:
        typed += course.answers(arguments.answers)
    with threadpool_limits(1):
        keyed, plain = keyed_examples(course, typed), plain_examples(typed, arguments.graded)
        if arguments.cross_validate:
            cross_validate(course, keyed, plain)
        else:
            save(fit_judges(keyed, plain))


if __name__ == "__main__":
    main()
