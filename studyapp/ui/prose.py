"""A widget for a deck's Markdown."""

from textual.app import RenderResult
from textual.widget import Widget

from studyapp.display.markdown import render


class Prose(Widget):
    """Markdown with maths and code, drawn for the present theme. Hidden while it is empty."""

    DEFAULT_CSS = "Prose { height: auto; }"

    def __init__(
        self, markdown: str = "", *, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.markdown = markdown
        self.display = bool(markdown)

    def show(self, markdown: str) -> None:
        self.markdown = markdown
        self.display = bool(markdown)
        self.refresh(layout=True)

    def render(self) -> RenderResult:
        return render(self.markdown, dark=self.app.current_theme.dark)
