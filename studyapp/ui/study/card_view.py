"""A card's question and, once revealed, its answer."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content

from studyapp.store.rows import Entry
from studyapp.ui.prose import Prose


class CardView(VerticalScroll):
    DEFAULT_CSS = """
    CardView { width: 1fr; max-width: 110; }
    CardView #question { text-style: bold; }
    CardView #answer {
        margin-top: 1; border-top: solid $border-blurred;
        border-title-color: $text-success; border-title-style: bold;
    }
    CardView #explanation { margin-top: 1; }
    """

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._question = Prose(id="question")
        self._answer = Prose(id="answer")
        self._answer.border_title = "Answer"
        self._explanation = Prose(id="explanation")

    def compose(self) -> ComposeResult:
        yield from (self._question, self._answer, self._explanation)

    def ask(self, entry: Entry) -> None:
        card, state = entry
        self.border_title = "Essay" if card.kind == "essay" else "Question"
        leech = f"forgotten {state.lapses} times: its lab may help"
        self.border_subtitle = Content(leech if state.is_leech and card.solvers else "")
        self._question.show(card.question)
        self._answer.show("")
        self._explanation.show("")
        self.scroll_home(animate=False)

    def reveal(self, entry: Entry) -> None:
        self._answer.show(entry.card.answer)
        self._explanation.show(entry.card.explanation)
