"""What the rest of the deck says, so that a false aside counts against an answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from studyapp.deck.model import Card, KeyPoint
from studyapp.grading.grammar import runs
from studyapp.grading.lexicon import AMOUNT, Lexicon
from studyapp.grading.reading import Reading, read
from studyapp.grading.rubric import Statement, read_question, wordings
from studyapp.grading.terms import SENTENCE_GAP

MAX_CARDS = 2_000  # Looking no further keeps marking quick in a deck of any size.
_MOST_STATEMENTS, _MOST_PER_SENTENCE = 50, 10
_LEAST_OVERLAP = 0.55
_RARE = 0.25  # A word that more of the cards use does not say what a statement is about.
_WORD = re.compile(r"[^\W\d_]{2,}")
_PRONOUN = re.compile(r"(?:its?|they|their)(?= )", re.IGNORECASE)


class Background:
    def __init__(self, cards: Iterable[Card], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._entries: list[tuple[Card, KeyPoint, str, bool]] = []
        self._statement = cache(self._read)
        self.commonness = lru_cache(maxsize=20_000)(self._commonness)
        self._question = cache(lambda card: read_question(card, lexicon))
        postings: defaultdict[str, list[int]] = defaultdict(list)
        sizes: list[int] = []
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

    def _commonness(self, concept: str) -> float:
        """Roughly, the share of the deck's cards that use the concept."""
        return self._cards_using[concept] / (self._cards + 20)

    def near(self, answer: Reading, card: Card) -> list[Statement]:
        """The statements of other cards that each sentence of the answer comes closest to."""
        sentences = runs(answer.stretches, SENTENCE_GAP)
        each_gets = min(_MOST_PER_SENTENCE, _MOST_STATEMENTS // len(sentences) + 1)
        chosen: dict[int, None] = {}
        for rows in sentences:
            close = self._closest(answer.quote(rows[0], rows[-1]))
            others = (number for number in close if self._entries[number][0].id != card.id)
            chosen |= dict.fromkeys(islice(filter(self._statement, others), each_gets))
        return list(filter(None, map(self._statement, chosen)))

    def _closest(self, sentence: str) -> list[int]:
        postings = [self._postings[c] for c in self._concepts(sentence) if c in self._postings]
        if not postings:
            return []
        shared = np.bincount(np.concatenate(postings), minlength=len(self._sizes))
        overlap = shared / (self._sizes + 1)
        close = np.flatnonzero(overlap >= _LEAST_OVERLAP)
        return list(close[np.argsort(-overlap[close], kind="stable")][:_MOST_STATEMENTS].tolist())

    def _concepts(self, text: str) -> set[str]:
        senses = map(self._lexicon.sense, _WORD.findall(text.casefold()))
        return {sense.concept for sense in senses} - {"", AMOUNT}

    def _is_a_subject(self, concept: str) -> bool:
        return concept in self._lexicon.sides or self.commonness(concept) < _RARE

    def _subject(self, question: Reading) -> str:
        """What the question is about, if that is plain: its one term, or its one opposite."""
        opposites = [term for term in question.terms if term.sense.concept in self._lexicon.sides]
        named = {term.text for term in opposites or question.terms}
        return named.pop() if len(named) == 1 else ""

    def _read(self, number: int) -> Statement | None:
        """None for a statement that makes no sense away from its own card."""
        card, point, text, is_true = self._entries[number]
        question = self._question(card)
        subject = self._subject(question)
        if pronoun := _PRONOUN.match(text):
            text = subject and subject + text[pronoun.end() :]
        elif not self._concepts(text) & self._concepts(subject):
            text = f"{subject} {text}"
        reading = read(text, self._lexicon, question)
        concepts = set(reading.concepts) - {AMOUNT}
        asked = concepts & set(question.concepts)
        says_enough = len(concepts) + (len(concepts & self._lexicon.sides.keys()) > 1) > 2
        if not says_enough or not any(map(self._is_a_subject, asked)):
            return None
        return Statement(reading, is_true, "deck", -1, point.text, card)
