"""What every screen shares: the app, a title bar, a bar of keys, and a way to report failures.

A screen subclasses `Page`, yields a `TitleBar`, its content and a `KeyBar`, and keeps its styles
in `DEFAULT_CSS`. A bordered box takes the class `panel`. Every binding with a description is
listed by `?`; those with `show=True` are also in the bar of keys, which must fit 80 columns.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from textual.content import Content
from textual.dom import DOMNode
from textual.events import Click
from textual.screen import Screen
from textual.style import Style
from textual.widget import Widget

from studyapp.errors import StudyError
from studyapp.text import clean

if TYPE_CHECKING:
    from studyapp.ui.app import StudyApp

_Result = TypeVar("_Result")

# Seconds to put off work that the first paint does not need; `call_after_refresh` runs too soon.
AFTER_PAINT = 0.1


def app_of(node: DOMNode) -> StudyApp:
    """The app, with its `library` and its `worker`."""
    return cast("StudyApp", node.app)


@contextmanager
def reporting(node: DOMNode) -> Iterator[None]:
    """Shows a `StudyError` as a notification, and abandons the rest of the block."""
    try:
        yield
    except StudyError as error:
        node.app.notify(str(error), severity="error", timeout=12)


class Page(Screen[_Result], Generic[_Result]):
    """A full screen. Its classes include `-narrow` or, from 110 columns, `-wide`."""


class TitleBar(Widget):
    """Where the user is, on the left, and a status on the right."""

    DEFAULT_CSS = "TitleBar { dock: top; height: 1; padding: 0 1; background: $panel; }"

    def __init__(self, *trail: str) -> None:
        super().__init__()
        self._trail = trail
        self._status = Content()

    def show(self, *trail: str, status: Content | None = None) -> None:
        self._trail, self._status = trail or self._trail, status or Content()
        self.refresh()

    def render(self) -> Content:
        *above, here = (" ".join(clean(part).split()) for part in self._trail)
        trail = Content.assemble(*((f"{part} › ", "$text-muted") for part in above), (here, "bold"))
        room = max(self.size.width - self._status.cell_length - 1, 0)
        return Content.assemble(trail.truncate(room, ellipsis=True, pad=True), " ", self._status)


class KeyBar(Widget):
    """The keys that work now; each can be clicked. It loads far faster than Textual's footer."""

    DEFAULT_CSS = """
    KeyBar {
        dock: bottom; height: 1; padding: 0 1; background: $panel;
    }
    """

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        keys: dict[str, Content] = {}
        for _, binding, enabled, _ in self.screen.active_bindings.values():
            if binding.show and enabled and binding.action not in keys:
                click = Style.from_meta({"key": binding.key})
                key = self.app.get_key_display(binding)
                label = Content.assemble((key, "bold $text-accent"), f" {binding.description}")
                keys[binding.action] = label.stylize(click)
        last = keys.pop("help", Content())
        room = max(self.size.width - last.cell_length, 0)
        shown = list(keys.values())
        gap = Content("   " if sum(key.cell_length + 3 for key in shown) <= room else "  ")
        while shown and gap.join(shown).cell_length >= room:
            shown.pop()
        return Content.assemble(gap.join(shown).truncate(room, pad=True), last)

    def on_click(self, event: Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)
