"""The four ratings, each with the interval that it would give."""

from textual.content import Content
from textual.events import Click
from textual.style import Style
from textual.widget import Widget

from studyapp.schedule.clock import span_text
from studyapp.schedule.state import Outcome, Rating

RATING_COLOURS = dict(zip(Rating, ("error", "warning", "success", "primary"), strict=True))


class RatingBar(Widget):
    DEFAULT_CSS = "RatingBar { height: 1; text-align: center; }"

    def __init__(self) -> None:
        super().__init__()
        self._content = Content()

    def prompt(self, key: str, text: str) -> None:
        self._show(_button(key, text, "", "primary"))

    def offer(self, outcomes: dict[Rating, Outcome] | None) -> None:
        """Without outcomes, as in a cram, the ratings have no intervals."""
        buttons = (
            _button(
                str(rating.value),
                rating.name.title(),
                span_text(outcomes[rating].seconds) if outcomes else "",
                RATING_COLOURS[rating],
            )
            for rating in Rating
        )
        self._show(Content("  ").join(buttons))

    def _show(self, content: Content) -> None:
        self._content = content
        self.refresh()

    def render(self) -> Content:
        return self._content

    def on_click(self, event: Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)


def _button(key: str, label: str, note: str, colour: str) -> Content:
    text = Content.assemble((f" {key} ", "bold"), (f"{label} ", f"bold $text-{colour}"))
    text += f"{note} " if note else ""
    return text.stylize_before(f"on ${colour} 18%").stylize(Style.from_meta({"key": key}))
