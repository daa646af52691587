"""A calendar with a square for each day, brighter the more was done."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from studyapp.stats import activity
from studyapp.store.stats import Day

_MARGIN = 4
_COLOURS = ("$foreground 10%", "$success 30%", "$success 52%", "$success 75%", "$success")


class Heatmap(Widget):
    DEFAULT_CSS = "Heatmap { height: 1fr; content-align: center middle; text-wrap: nowrap; }"
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._days: Sequence[Day] = ()
        self._today = 0
        self._weeks_back = 0

    @property
    def _weeks(self) -> int:
        return max((self.size.width - _MARGIN) // 2, 1)

    def show(self, days: Sequence[Day], today: int) -> None:
        self._days, self._today = days, today
        self.turn(0)

    def turn(self, pages: int) -> None:
        """Goes back or forward in time, as far as there is history."""
        history = (self._today - self._days[0].day) // 7 + 2 if self._days else 0
        wanted = self._weeks_back - pages * self._weeks
        self._weeks_back = max(min(wanted, history - self._weeks), 0)
        self.refresh()

    def render(self) -> Content:
        last_day = self._today
        if self._weeks_back:
            last_day += -last_day % 7 - 7 * self._weeks_back  # A Sunday.
        calendar = activity.calendar(self._days, last_day, self._weeks)
        squares = [
            Content(f"{shade} ") if self.app.no_color else Content.styled("■ ", colour)
            for shade, colour in zip(activity.SHADES, _COLOURS, strict=True)
        ]
        lines = [Content.styled(" " * _MARGIN + calendar.months, "$text-muted")]
        for name, shades in zip(activity.WEEKDAYS, calendar.weekdays, strict=True):
            label = Content.styled(name.ljust(_MARGIN), "$text-muted")
            lines.append(Content.assemble(label, *(squares[shade] for shade in shades)))
        return Content("\n").join(lines)
