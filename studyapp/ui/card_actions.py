"""Things done to a card from more than one screen."""

from textual.app import SuspendNotSupported
from textual.dom import DOMNode

from studyapp.deck.model import Card
from studyapp.display.markdown import media_names
from studyapp.errors import StudyError
from studyapp.ui.base import app_of, reporting


def edit(node: DOMNode, card: Card) -> None:
    """Hands the terminal to the user's editor, then reads the deck again."""
    from studyapp.editor import edit_card

    app = app_of(node)
    with reporting(node):
        deck, failure = app.library.decks.get(card.deck), None
        try:
            with app.suspend():
                # Textual takes the terminal back only if this block ends normally.
                try:
                    edit_card(deck, card)
                except StudyError as error:
                    failure = error
        except SuspendNotSupported:
            failure = StudyError(f"no terminal to hand over; edit {deck.folder / card.file}")
        if failure:
            raise failure
        app.library.decks.sync()
        report_findings(node, deck.name)


def report_findings(node: DOMNode, deck: str | None = None) -> None:
    """Tells of broken cards, if there are any."""
    if findings := app_of(node).library.decks.findings(deck):
        more = f"\n… and {len(findings) - 1:,} more; 'studyapp check' lists all"
        node.app.notify(
            f"{findings[0]}{more if findings[1:] else ''}", severity="warning", timeout=12
        )


def media_of(card: Card, *, revealed: bool = True) -> list[str]:
    texts = [card.question, *(choice.text for choice in card.details.choices)]
    return media_names("\n\n".join([*texts, card.answer, card.explanation] if revealed else texts))


def open_media(node: DOMNode, card: Card, *, revealed: bool = True) -> None:
    from studyapp import editor

    for name in media_of(card, revealed=revealed)[:8]:
        with reporting(node):
            editor.open_media(app_of(node).library.decks.get(card.deck), name)
