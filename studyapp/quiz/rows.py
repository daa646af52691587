"""Marks rows of a saved attempt, or single answers, for the kinds that are not free text.

with RowMarker(library) as rows:
    marks = rows.mark(card, answer, kind, seed) or marker.mark(card, answer)
"""

import asyncio
import re
from typing import Self

from studyapp.deck.model import Card
from studyapp.errors import StudyError
from studyapp.grading.marks import Marks
from studyapp.grading.numbers import Unreadable
from studyapp.library import Library
from studyapp.quiz.examiner import Examiner
from studyapp.quiz.question import FREE_TEXT, Question
from studyapp.quiz.scoring import BLANK, undecided


class RowMarker:
    """Code in an answer runs with the user's rights, and so only with `run_code`."""

    def __init__(self, library: Library, *, run_code: bool = False) -> None:
        self._examiner = Examiner(library)
        self._run_code = run_code
        self._runner = asyncio.Runner()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self._runner.run(self._examiner.close())

    def mark(self, card: Card, answer: str, kind: str = "", seed: str = "") -> Marks | None:
        """None for free text. `kind` and `seed` are the row's cells, and may be empty.

        A row that cannot be marked is `unsure`, with the reason as its one point's evidence.
        """
        as_choice = card.kind == "recall" and kind.strip().lower() == "choice"
        if card.kind in FREE_TEXT and not as_choice:
            return None
        if not answer.strip():
            return BLANK
        if card.kind == "code" and not self._run_code:
            return undecided("code in a table is not run unless you allow it; read it first")
        try:
            question = self._question(card, seed.strip(), as_choice)
            return self._runner.run(self._examiner.mark(question, answer))
        except StudyError as error:
            return undecided(str(error))

    def _question(self, card: Card, seed: str, as_choice: bool) -> Question:
        if not re.fullmatch(r"\d{0,18}", seed):
            raise Unreadable(f"'{seed}' is not a seed; copy it from the saved attempt or the key")
        if not seed and (as_choice or card.details.problem):
            raise Unreadable("this question changes with its seed; give the seed that it had")
        if not as_choice:
            return self._runner.run(self._examiner.pose(card, int(seed or 0)))
        if question := self._examiner.pose_as_choice(card, int(seed)):
            return question
        raise Unreadable("the card can no longer be set as a choice; use the deck as it was")
