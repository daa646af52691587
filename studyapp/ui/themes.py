"""The light and dark themes."""

from textual.theme import Theme

THEMES = {
    "dark": Theme(
        name="studyapp-dark",
        primary="#7aa2f7",
        secondary="#bb9af7",
        accent="#e0af68",
        success="#7fcf8a",
        warning="#ff9e64",
        error="#f7768e",
        foreground="#d5daec",
        background="#16181f",
        surface="#1c1f29",
        panel="#252a38",
        variables={
            "border-blurred": "#434b66",
            "text-muted": "#8d95b0",
            "block-cursor-text-style": "bold",
        },
    ),
    "light": Theme(
        name="studyapp-light",
        primary="#2e5cb8",
        secondary="#7847bd",
        accent="#a86400",
        success="#22803c",
        warning="#b8500f",
        error="#c42d49",
        foreground="#23283a",
        background="#fbfaf7",
        surface="#f2f1ec",
        panel="#e4e4e0",
        dark=False,
        variables={
            "border-blurred": "#b0b4c0",
            "text-muted": "#656b7e",
            "block-cursor-text-style": "bold",
        },
    ),
}
