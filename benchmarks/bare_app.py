"""The least that a Textual app can be."""

from textual.app import App, ComposeResult
from textual.widgets import Static


class Bare(App[None]):
    def compose(self) -> ComposeResult:
        yield Static("shown")


if __name__ == "__main__":
    Bare().run()
