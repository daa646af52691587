"""The choices that make a new test."""

from collections.abc import Iterable
from contextlib import suppress
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Button, Checkbox, Input, Label, SelectionList

from studyapp.errors import StudyError
from studyapp.quiz.plan import MAX_MINUTES, MAX_QUESTIONS, MAX_SEED, Plan
from studyapp.quiz.question import KIND_NAMES
from studyapp.store.selection import Selection
from studyapp.ui.base import app_of


class _Filter(SelectionList[str]):
    """With nothing ticked it keeps everything."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "select", "Tick"),
        Binding("enter", "screen.start", "Start"),
    ]

    def __init__(self, title: str, ticked: Iterable[str]) -> None:
        super().__init__(classes="panel", compact=False)
        self.border_title = title
        self._at_first = list(ticked)

    def offer(self, names: dict[str, str]) -> None:
        """Shows each value by its name, and keeps the ticks of those that stay."""
        ticked, self._at_first = {*self.selected, *self._at_first}, []
        with self.prevent(self.SelectedChanged):
            self.clear_options()
            self.add_options((Content(name), each, each in ticked) for each, name in names.items())
        self.highlighted = 0 if names else None
        self.on_selection_list_selected_changed()

    def on_selection_list_selected_changed(self) -> None:
        self.border_subtitle = f"{len(self.selected)} ticked" if self.selected else "all"


class PlanForm(Vertical):
    DEFAULT_CSS = """
    PlanForm > #filters { height: 1fr; }
    PlanForm _Filter.panel {
        width: 1fr; height: 1fr; padding: 0; border: round $border-blurred; background: $background;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    PlanForm _Filter.panel:focus { border: round $primary; background-tint: transparent; }
    PlanForm _Filter > .option-list--option-highlighted { background: transparent; }
    PlanForm _Filter:focus > .option-list--option-highlighted {
        background: $primary 20%; color: $foreground;
    }
    PlanForm _Filter > .selection-list--button,
    PlanForm _Filter > .selection-list--button-highlighted {
        color: $panel; background: $panel;
    }
    PlanForm > #sizes { height: 1; margin: 0 1; }
    PlanForm Input { width: 6; margin: 0 2 0 1; background: $panel; }
    PlanForm #seed { width: 8; }
    PlanForm Checkbox { background: $background; }
    PlanForm Button { dock: right; min-width: 9; }
    """

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        titles = "Decks", "Topics", "Tags", "Kinds"
        self._filters = list(map(_Filter, titles, plan.selection[:4]))  # type: ignore[arg-type]
        minutes = f"{plan.minutes:g}" if plan.minutes else ""
        seed = "" if plan.seed is None else str(plan.seed)
        self._questions = Input(str(plan.questions), compact=True)
        self._minutes = Input(minutes, "none", compact=True)
        self._seed = Input(seed, "any", compact=True, id="seed")
        self._weak = Checkbox("Weak spots", plan.weak, compact=True)

    def compose(self) -> ComposeResult:
        yield Horizontal(*self._filters, id="filters")
        with Horizontal(id="sizes"):
            yield from (Label("Questions"), self._questions, Label("Minutes"), self._minutes)
            yield from (Label("Seed"), self._seed, self._weak)
            yield Button("Start", "primary", action="screen.start", compact=True)

    def on_mount(self) -> None:
        decks, _, _, kinds = self._filters
        decks.offer({deck.name: deck.name for deck in app_of(self).library.decks.all()})
        kinds.offer({str(kind): name for kind, name in KIND_NAMES.items()})
        self._offer_topics_and_tags()

    def on_selection_list_selected_changed(self, event: SelectionList.SelectedChanged[str]) -> None:
        if event.selection_list is self._filters[0]:
            self._offer_topics_and_tags()

    def _offer_topics_and_tags(self) -> None:
        decks, topics, tags, _ = self._filters
        known = app_of(self).library.decks
        names = decks.selected or [deck.name for deck in known.all()]
        files = [file for name in names for file in known.files(name)]
        topics.offer({file.topic: file.topic for file in files})
        tags.offer({tag: tag for tag in sorted({tag for file in files for tag in file.tags})})

    def plan(self) -> Plan:
        decks, topics, tags, kinds = (tuple(each.selected) for each in self._filters)
        typed_seed, typed_minutes = self._seed.value.strip(), self._minutes.value.strip()
        return Plan(
            Selection(decks, topics, tags, kinds),
            _whole("Seed", typed_seed, 0, MAX_SEED) if typed_seed else None,
            _whole("Questions", self._questions.value, 1, MAX_QUESTIONS),
            _minutes(typed_minutes) if typed_minutes else None,
            self._weak.value,
        )


def _whole(field: str, typed: str, low: int, high: int) -> int:
    with suppress(ValueError):
        if low <= int(typed) <= high:
            return int(typed)
    raise StudyError(f"{field} must be a whole number from {low} to {high:,}")


def _minutes(typed: str) -> float:
    with suppress(ValueError):
        if 0 < (minutes := float(typed.replace(",", "."))) <= MAX_MINUTES:
            return minutes
    raise StudyError(f"Minutes must be above 0 and at most {MAX_MINUTES:,}, or empty for no timer")
