"""Chooses and poses the questions of a test. The same seed and cards give the same paper."""

from collections.abc import Iterable, Iterator
from itertools import chain, cycle, islice
from random import Random
from typing import NamedTuple

from studyapp.deck.model import KINDS, Card
from studyapp.errors import StudyError
from studyapp.library import Library
from studyapp.quiz.examiner import Examiner
from studyapp.quiz.plan import Plan
from studyapp.quiz.question import Question, fresh_seed
from studyapp.store import cards, sampling
from studyapp.store.selection import Selection
from studyapp.text import counted

_PROBES_PER_QUESTION = 3
_MOST_FAILURES = 200  # Cards in a row that cannot be set, before the search is given up.


class Paper(NamedTuple):
    title: str
    seed: int
    minutes: float | None
    questions: list[Question]
    notes: list[str]  # What the user should be told, such as that there were too few cards.


async def build_paper(examiner: Examiner, plan: Plan) -> Paper:
    paper_seed = fresh_seed() if plan.seed is None else plan.seed
    rng, kinds = Random(paper_seed), plan.selection.kinds
    # Short-answer cards are set in turn as written and as choices, so a plain deck has variety.
    turns = [kind == "choice" for kind in ("recall", "choice") if kind in (kinds or KINDS)]
    as_choice = cycle(turns)
    questions: list[Question] = []
    left_out: dict[str, str] = {}
    failures = 0
    for card in _siblings_last(_candidates(examiner.library, plan, rng)):
        question, seed = None, _question_seed(rng)
        if card.kind == "recall" and next(as_choice):
            question = examiner.pose_as_choice(card, seed)
        try:
            if question is None and card.kind in (kinds or KINDS):
                question = await examiner.pose(card, seed)
        except StudyError as error:
            left_out.setdefault(str(error), card.id)
        questions += [question] if question else []
        failures = 0 if question else failures + 1
        if len(questions) == plan.questions or failures == _MOST_FAILURES:
            break
    notes = [f"Left out {card_id}: {why}" for why, card_id in islice(left_out.items(), 5)]
    if not questions:
        raise StudyError(next(iter(left_out), _nothing_to_ask(plan)))
    if len(questions) < plan.questions:
        there_are = counted(len(questions), "question")
        notes.append(f"Only {there_are} can be set, not {plan.questions:,}; using what there is.")
    rng.shuffle(questions)
    return Paper(_title(examiner.library, plan), paper_seed, plan.minutes, questions, notes)


async def variant(examiner: Examiner, paper: Paper, number: int) -> Paper:
    """The same cards, so that it is as hard, with another order, other options and new values."""
    rng = Random(f"{paper.seed}/{number}")
    questions = []
    for old in rng.sample(paper.questions, len(paper.questions)):
        card, seed = examiner.library.card(old.card), _question_seed(rng)
        choice = examiner.pose_as_choice(card, seed) if old.kind != card.kind else None
        questions.append(choice or await examiner.pose(card, seed))
    return paper._replace(questions=questions)


def _question_seed(rng: Random) -> int:
    return rng.randrange(1, 1_000_000)


def _candidates(library: Library, plan: Plan, rng: Random) -> Iterator[Card]:
    """Cards in the order to try them, read only as they are needed. A card may come twice."""
    decks = library.deck_names(plan.selection)
    selection = plan.selection._replace(decks=decks)
    find = _weak_spots if plan.weak else _mixed
    yield from find(library, selection, plan.questions, rng)
    if "choice" in selection.kinds and "recall" not in selection.kinds:
        yield from find(library, selection._replace(kinds=("recall",)), plan.questions, rng)


def _weak_spots(library: Library, selection: Selection, wanted: int, rng: Random) -> Iterator[Card]:
    keys = sampling.weakest(library.database, selection, 2 * wanted)
    return _read(library, rng.sample(keys, len(keys)))


def _mixed(library: Library, selection: Selection, wanted: int, rng: Random) -> Iterator[Card]:
    """One card of every kind, and then any card as likely as any other."""
    database = library.database
    keys = sampling.probe(database, selection, rng, _PROBES_PER_QUESTION * wanted)
    sample = [entry.card for entry in cards.entries_by_key(database, keys)]
    kinds = [kind for kind in KINDS if kind in (selection.kinds or KINDS)]
    for kind in rng.sample(kinds, len(kinds)):
        if found := next((card for card in sample if card.kind == kind), None):
            yield found
        elif rare := sampling.matching(database, selection._replace(kinds=(kind,))):
            yield from _read(library, [rng.choice(rare)])
    yield from sample
    keys = sampling.matching(database, selection)
    yield from _read(library, rng.sample(keys, len(keys)))


def _read(library: Library, keys: Iterable[int]) -> Iterator[Card]:
    entries = chain.from_iterable(cards.entries_by_key(library.database, [key]) for key in keys)
    return (entry.card for entry in entries)


def _siblings_last(candidates: Iterable[Card]) -> Iterator[Card]:
    """Each card once. Gaps in one text show each other's answers, so they are a last resort."""
    first: dict[str, str] = {}
    siblings: dict[str, Card] = {}
    for card in candidates:
        if card.note_id not in first:
            first[card.note_id] = card.id
            yield card
        elif first[card.note_id] != card.id:
            siblings[card.id] = card
    yield from siblings.values()


def _nothing_to_ask(plan: Plan) -> str:
    if plan.weak:
        return "no weak spots are known among these cards; study or take a test first"
    return "no cards match; choose other decks, topics, tags or kinds"


def _title(library: Library, plan: Plan) -> str:
    selection = plan.selection
    decks = [deck for deck in library.decks.all() if deck.name in (selection.decks or [deck.name])]
    title = ", ".join(deck.title for deck in decks) if len(decks) <= 3 else f"{len(decks)} decks"
    weak = ["weak spots"] if plan.weak else []
    narrowed = ", ".join([*selection.topics, *selection.tags, *selection.kinds, *weak])
    return f"{title}: {narrowed}" if narrowed else title
