"""What the rest of the deck says, so that a false aside counts against an answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import islice

import numpy as np

from studyapp.deck.model import Card, KeyPoint
from studyapp.grading.grammar import runs
from studyapp.grading.lexicon import AMOUNT, Lexicon
from studyapp.grading.reading import Reading, read
from studyapp.grading.rubric import Statement, main_solver, read_question, wordings
from studyapp.grading.terms import SENTENCE_GAP

MAX_CARDS = 2_000  # Looking no further keeps marking quick in a deck of any size.
_MAX_STATEMENTS = 40
_LEAST_OVERLAP = 0.65
_WORD = re.compile(r"[^\W\d_]{2,}")
_PRONOUN = re.compile(r"(?:it|they)\b", re.IGNORECASE)


class Background:
    def __init__(self, cards: Iterable[Card], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._entries: list[tuple[Card, KeyPoint, str, bool]] = []
        self._statement = cache(self._read)
        self._question = cache(lambda card: read_question(card, lexicon))
        postings: defaultdict[str, list[int]] = defaultdict(list)
        sizes = []
        self._cards_using: Counter[str] = Counter()
        keyed = [card for card in islice(cards, MAX_CARDS) if card.details.points]
        for card in keyed:
            used: set[str] = set()
            for point in card.details.points:
                for text, is_true in wordings(point):
                    concepts = self._concepts(text)
                    used |= concepts
                    if len(concepts) > 1:
                        for concept in concepts:
                            postings[concept].append(len(sizes))
                        sizes.append(len(concepts))
                        self._entries.append((card, point, text, is_true))
            self._cards_using.update(used)
        self._postings = {concept: np.array(found) for concept, found in postings.items()}
        self._sizes = np.array(sizes)
        self._cards = len(keyed)

    def commonness(self, concept: str) -> float:
        """Roughly, the share of the deck's cards that use the concept."""
        return self._cards_using[concept] / (self._cards + 20)

    def near(self, answer: Reading, card: Card) -> list[Statement]:
        """The statements of other cards that a sentence of the answer comes closest to."""
        best = np.zeros(len(self._sizes))
        for rows in runs(answer.stretches, SENTENCE_GAP):
            said = self._concepts(answer.quote(rows[0], rows[-1]))
            found = [self._postings.get(concept) for concept in said]
            if postings := [each for each in found if each is not None]:
                shared = np.bincount(np.concatenate(postings), minlength=len(best))
                best = np.maximum(best, shared / (self._sizes + 0.5))
        close = np.flatnonzero(best >= _LEAST_OVERLAP)
        ranked = close[np.argsort(-best[close], kind="stable")].tolist()
        others = (number for number in ranked if self._entries[number][0].id != card.id)
        statements = map(self._statement, islice(others, _MAX_STATEMENTS))
        return [statement for statement in statements if statement]

    def _concepts(self, text: str) -> set[str]:
        senses = map(self._lexicon.sense, _WORD.findall(text.casefold()))
        return {sense.concept for sense in senses} - {"", AMOUNT}

    def _read(self, number: int) -> Statement | None:
        """None for a statement that makes no sense away from its own card."""
        card, point, text, is_true = self._entries[number]
        question = self._question(card)
        if pronoun := _PRONOUN.match(text):
            terms = [term for term in question.terms if term.sense.concept in self._lexicon.sides]
            text = " ".join(term.text for term in terms or question.terms) + text[pronoun.end() :]
        reading = read(text, self._lexicon, question)
        concepts = {term.sense.concept for term in reading.terms} - {AMOUNT}
        names_subject = any(term.sense.concept in concepts for term in question.terms)
        pointed = sum(
            term.sense.graded or term.sense.concept in self._lexicon.sides for term in reading.terms
        )
        if not names_subject or len(concepts) + pointed < 4:
            return None
        return Statement(reading, is_true, "deck", -1, point.text, main_solver(card))
