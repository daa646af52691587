"""A bordered list of one-line entries, which shows when it has the keys."""

from textual.widgets import OptionList


class ListPanel(OptionList):
    DEFAULT_CSS = """
    ListPanel {
        height: 1fr; padding: 0 1; border: round $border-blurred; background: $background;
        border-title-color: $text-primary; border-title-style: bold;
        border-subtitle-color: $text-muted; text-wrap: nowrap; text-overflow: ellipsis;
    }
    ListPanel:focus { border: round $primary; background-tint: transparent; }
    ListPanel > .option-list--option-highlighted { background: transparent; }
    ListPanel:focus > .option-list--option-highlighted {
        background: $primary 25%; color: $foreground;
    }
    """

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual fails to page through a list that a small window has squeezed to nothing."""
        return not action.startswith("page_") or bool(self.scrollable_content_region)
