"""Starts a deck from the template."""

import json
import shutil
from pathlib import Path

from studyapp.deck.folder import FORMAT, deck_name
from studyapp.deck.layout import SETTINGS_FILE, SUFFIXES
from studyapp.deck.model import Deck
from studyapp.errors import StudyError
from studyapp.library import Library

_TEMPLATE = Path(__file__).parent / "template"


def new_deck(library: Library, path: Path) -> Deck:
    """Writes a working deck, and adds it as the user's own."""
    path = path.expanduser().resolve()
    name = deck_name(path.name)
    if path.suffix.lower() in SUFFIXES:
        raise StudyError(f"{path}: a new deck is a folder; leave out '{path.suffix}'")
    if path.is_file() or (path.is_dir() and any(each.name[0] != "." for each in path.iterdir())):
        raise StudyError(f"{path}: already holds something; choose a new or empty folder")
    if (namesake := library.decks.find(name)) and namesake.path.exists() and namesake.path != path:
        raise StudyError(f"{path}: a deck named '{name}' is already in use; choose another name")
    shutil.copytree(
        _TEMPLATE,
        path,
        ignore=shutil.ignore_patterns("__pycache__"),
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    # The name is written down so that it survives a clone under another folder name.
    quoted = json.dumps(name, ensure_ascii=False)
    settings = f"name = {quoted}\ntitle = {quoted}\nformat = {FORMAT}\n"
    (path / SETTINGS_FILE).write_text(settings, encoding="utf-8")
    deck = library.decks.add(path)
    library.decks.trust(deck, own=True)
    return deck
