"""Chooses the deck that an import goes into, never one that an import did not make."""

from pathlib import Path
from typing import NamedTuple

from studyapp.deck.folder import deck_name, read_deck
from studyapp.deck.place import Place
from studyapp.errors import StudyError
from studyapp.exchange.merging.manifest import Manifest, read_manifest
from studyapp.exchange.model import Converted
from studyapp.exchange.names import file_name
from studyapp.library import Library
from studyapp.library.staging import Staging

IMPORTS_FOLDER = "decks"


class Target(NamedTuple):
    name: str
    place: Place
    manifest: Manifest | None  # None for a new deck.


def choose_target(
    library: Library, converted: Converted, stem: str, deck: str | None, to: Path | None
) -> Target:
    place = Place(to.expanduser().resolve()) if to else None
    if not deck and not place and converted.universal_ids:
        deck = _deck_with_these_notes(library, converted)
    if place and (there := library.decks.at(place.path)):
        if deck and deck_name(deck).casefold() != there.name.casefold():
            raise StudyError(f"{to}: the deck '{there.name}' is there; give another --to")
        deck = there.name
    own = place and (place.path.stem if place.is_file else place.path.name)
    name = deck_name(deck or own or stem)
    if not name.strip("."):
        raise StudyError(f"'{name}' cannot name a deck; give another with --deck")
    namesake = library.decks.find(name)
    if namesake and namesake.path.exists():
        if not Place(namesake.path).manifest.exists():
            raise StudyError(f"the deck '{namesake.name}' is not an import; give another --deck")
        if place and place.path != namesake.path:
            where = f"the deck '{namesake.name}' is at {namesake.path}"
            raise StudyError(f"{where}; leave out --to to update it, or give another --deck")
    earlier = namesake or library.decks.removed(name)
    if not place and earlier and Place(earlier.path).manifest.exists():
        place = Place(earlier.path)
    folder = file_name(name.replace(".", "-"))  # Or "notes.md" would be taken for a file.
    place = place or Place((library.folder / IMPORTS_FOLDER / folder).resolve())
    return _checked(library, namesake.name if namesake else name, place)


def _checked(library: Library, name: str, place: Place) -> Target:
    Staging(place, library.database).settle()
    if place.path.exists() and (manifest := read_manifest(place)):
        known = library.decks.at(place.path) or read_deck(place.path)
        return Target(known.name, place, manifest)
    if place.path.exists() and (not place.path.is_dir() or any(place.path.iterdir())):
        raise StudyError(f"{place.path}: holds files that no import made; give another --to")
    return Target(name, place, None)


def _deck_with_these_notes(library: Library, converted: Converted) -> str | None:
    """Anki's ids tell an updated package from a new one, whatever its file is called."""
    ids = {note.id for notes in converted.topics.values() for note in notes}
    shared = {}
    for deck in library.decks.all():
        try:
            manifest = read_manifest(Place(deck.path))
        except StudyError:
            continue  # It is reported when that deck is the target.
        if manifest and (count := len(ids & manifest.notes.keys())):
            shared[deck.name] = count
    return max(shared, key=shared.__getitem__, default=None)
