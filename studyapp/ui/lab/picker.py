"""A list of every solver, to open any of them in the lab."""

from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList

from studyapp.deck.model import Deck
from studyapp.lab.catalogue import solver_paths, solver_prose
from studyapp.text import clean
from studyapp.ui.base import KeyBar, Page, TitleBar, app_of, reporting
from studyapp.ui.lab.screen import LabScreen


class _Entry(NamedTuple):
    deck_name: str
    name: str
    about: str

    @property
    def label(self) -> str:
        return clean(f"{self.deck_name}:{self.name}" if self.deck_name else self.name)


def _entries(deck: Deck | None) -> list[_Entry]:
    paths = solver_paths(deck).items()
    return [_Entry(deck.name if deck else "", name, solver_prose(path)[0]) for name, path in paths]


class SolverPicker(Page[None]):
    HELP = "Each solver is an experiment that trains real models. Type to narrow the list."
    DEFAULT_CSS = """
    SolverPicker Input, SolverPicker Input:focus {
        border: round $border-blurred; background: $background; background-tint: 0%; padding: 0 1;
    }
    SolverPicker OptionList.panel { height: 1fr; max-height: 100%; text-wrap: nowrap;
        text-overflow: ellipsis; }
    SolverPicker OptionList > .option-list--option-highlighted {
        background: $primary 25%; color: $foreground; text-style: bold;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open in the lab", priority=True),
        Binding("down", "move('cursor_down')", "Choose", key_display="↑↓"),
        Binding("up", "move('cursor_up')", show=False),
        Binding("pagedown", "move('page_down')", show=False),
        Binding("pageup", "move('page_up')", show=False),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._all: list[_Entry] = []
        self._shown: list[_Entry] = []
        self._list = OptionList(classes="panel")
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        yield TitleBar("lab", "solvers")
        yield Input(placeholder="Type to search")
        yield self._list
        yield KeyBar()

    def on_mount(self) -> None:
        app = app_of(self)
        self.query_one(Input).cursor_blink = False  # Blinking would keep an idle app busy.
        for deck in (None, *app.library.decks.all()):
            with reporting(self):
                self._all += _entries(deck)
        self._narrow("")
        app.run_worker(app.worker.warm())

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value)

    def _narrow(self, search: str) -> None:
        words = search.casefold().split()
        self._shown = [
            entry
            for entry in self._all
            if all(word in f"{entry.label} {entry.about}".casefold() for word in words)
        ]
        width = max((len(entry.label) for entry in self._all), default=0)
        self._list.set_options(
            Content.assemble((entry.label.ljust(width + 2), "$text-primary"), entry.about)
            for entry in self._shown
        )
        self._list.highlighted = 0 if self._shown else None
        self._list.border_title = f"{len(self._shown)} of {len(self._all)}"

    async def action_move(self, how: str) -> None:
        await self._list.run_action(how)

    def action_open(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        entry = self._shown[event.option_index]
        self.app.push_screen(LabScreen(entry.deck_name, [entry.name]))
