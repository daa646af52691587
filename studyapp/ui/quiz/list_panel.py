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
        background: $primary 20%; color: $foreground;
    }
    """
