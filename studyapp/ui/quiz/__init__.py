"""The screens of a practice test: setting it up, sitting it, and its results."""

from __future__ import annotations

from typing import TYPE_CHECKING

from studyapp.quiz.plan import Plan
from studyapp.store.selection import Selection
from studyapp.ui.quiz.setup import SetupScreen

if TYPE_CHECKING:
    from studyapp.ui.app import StudyApp


def open_tests(app: StudyApp, selection: Selection) -> None:
    """Offers a new test on these cards, and lists past ones."""
    app.push_screen(SetupScreen(Plan(selection)))


def start_test(app: StudyApp, plan: Plan) -> None:
    """Goes straight to the first question, unless there is a paused test to offer."""
    app.push_screen(SetupScreen(plan, at_once=True))
