"""Text that does something when it is clicked."""

from textual.content import Content
from textual.events import Click
from textual.style import Style
from textual.widget import Widget


def clickable(content: Content, action: str) -> Content:
    """Unlike one of Textual's links, it keeps its own look."""
    return content.stylize(Style.from_meta({"action": action}))


def key_hint(key: str, label: str, action: str) -> Content:
    return clickable(Content.assemble((key, "bold $text-accent"), f" {label}"), action)


async def run_clicked(widget: Widget, event: Click) -> None:
    if action := event.style.meta.get("action"):
        event.stop()
        await widget.run_action(action)
