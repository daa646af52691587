"""Brings converted cards into the library: all of them or none."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from studyapp.deck.layout import SETTINGS_FILE, SUFFIXES
from studyapp.deck.place import Place
from studyapp.errors import StudyError
from studyapp.exchange.merging.identity import Identity
from studyapp.exchange.merging.manifest import Manifest
from studyapp.exchange.merging.merge import OVERWRITE, Merge, Outcome
from studyapp.exchange.merging.target import Target, choose_target
from studyapp.exchange.model import Converted, Track, untracked
from studyapp.exchange.names import MEDIA_FOLDER, file_inside
from studyapp.library import Library
from studyapp.library.indexing import already_parsed, index_deck
from studyapp.library.staging import Staging, checksum, finish_import, stamp
from studyapp.schedule.state import Event
from studyapp.store.events import keyed_state
from studyapp.text import counted

_PASTED = "pasted"


class Request(NamedTuple):
    file: Path | None  # None for text from stdin.
    deck: str | None = None
    to: Path | None = None
    overwrite: bool = False
    dry_run: bool = False


class Report(NamedTuple):
    deck: str
    path: Path | None  # None if there were no cards to make a deck of.
    counts: dict[Outcome, int]


def import_deck(
    library: Library, converted: Converted, request: Request, track: Track = untracked
) -> Report:
    """Conflicts with the user's edits are added to what `converted` lists as skipped."""
    source = request.file.resolve() if request.file else Path(_PASTED)
    with ExitStack() as undo:
        with library.database.transaction():
            target = choose_target(library, converted, source.stem, request.deck, request.to)
            if not converted.cards:
                return Report(target.name, None, {})
            manifest = target.manifest or Manifest()
            identity = Identity(converted, source.name, manifest)
            chosen = request.deck or request.to or not request.file
            if target.manifest and not (identity.is_known or chosen):
                raise StudyError(
                    f"{request.file}: it shares no cards with the deck '{target.name}'; give"
                    f" another --deck, or --deck '{target.name}' to add them to that one"
                )
            merge = Merge(target.place, target.name, manifest, overwrite=request.overwrite)
            merge.take(converted, identity, source.name)
            writer = _Writer(library, converted, target, manifest, track)
            media = writer.changed_media(overwrite=request.overwrite)
            _warn_of_missing_media(converted, target.place, source.name)
            if not request.dry_run:
                writer.write(merge, media, undo)
        undo.pop_all()
    if target.manifest and not request.dry_run:
        finish_import(library.database, target.place.path)
        with suppress(StudyError):  # The import is done: this only spares the next start the work.
            library.decks.add(target.place.path)
    return Report(target.name, target.place.path, merge.counts)


def _warn_of_missing_media(converted: Converted, place: Place, where: str) -> None:
    notes = chain.from_iterable(converted.topics.values())
    if linked := [note for note in notes if "](" in note.question or "](" in note.answer]:
        from studyapp.display.markdown import media_names

        held = {f"{MEDIA_FOLDER}/{name}" for name in converted.media}
        names = {name for note in linked for text in note[1:3] for name in media_names(text)} - held
        if missing := sorted(name for name in names if not file_inside(place.folder, name)):
            files = f"{counted(len(missing), 'file')} that it does not hold, such as {missing[0]}"
            converted.warn(where, f"its cards name {files}; copy them into {place.folder}")


class _Writer:
    def __init__(
        self,
        library: Library,
        converted: Converted,
        target: Target,
        manifest: Manifest,
        track: Track,
    ) -> None:
        self.library, self.converted, self.target = library, converted, target
        self.manifest, self.track, self.place = manifest, track, target.place
        self.staging = Staging(target.place, library.database)

    def changed_media(self, *, overwrite: bool) -> list[str]:
        """Reading each file through also shows up a damaged one before anything is written."""
        changed, spellings = [], {name.casefold(): name for name in self.manifest.media}
        for name in self.track(list(self.converted.media), "Checking media"):
            path, new = (
                self.place.folder / MEDIA_FOLDER / name,
                checksum(self.converted.media[name]()),
            )
            current = checksum([path.read_bytes()]) if path.is_file() else None
            old = self.manifest.media.get(name)
            if spellings.setdefault(name.casefold(), name) != name:
                self.converted.warn(
                    str(path), "its name differs from another's only in letter case"
                )
            if current in (None, old, new) or (overwrite and old is not None):
                self.manifest.media[name] = new
                changed += [name] * (current != new)
            elif old != new:
                remedy = "rename yours" if old is None else OVERWRITE
                self.converted.skip(str(path), f"your own file of this name stays; {remedy}")
        return changed

    def write(self, merge: Merge, media: list[str], undo: ExitStack) -> None:
        """Inside the store's transaction. `undo` gets what takes the files back if that fails."""
        for folder in reversed([self.place.folder, *self.place.folder.parents]):
            if not folder.exists():
                undo.callback(_remove, folder)
        undo.callback(self.staging.discard)
        histories = list(self.histories())
        for name in self.track(media, "Copying media"):
            self.staging.write(f"{MEDIA_FOLDER}/{name}", self.converted.media[name](), flush=False)
        is_new, front_matter = not self.target.manifest, ""
        if is_new and self.place.is_file:
            front_matter = f"---\n{self.settings(': ')}---\n\n"
        elif is_new:
            self.staging.write(SETTINGS_FILE, [self.settings(" = ").encode()])
        for name, text in merge.files.changed():
            self.staging.write(name, [(front_matter + text).encode()])
        self.staging.write(self.place.manifest.name, [self.manifest.packed()])
        if is_new:
            with already_parsed(dict(merge.parsed(self.target.name))):
                self.place_new_deck(undo)
        else:
            self.index_staged()
        database = self.library.database
        self.library.progress.merge_histories(
            (card_id, events)
            for card_id, events in self.track(histories, "Adding history")
            if keyed_state(database, card_id)  # The user may have deleted the card.
        )
        if not is_new:
            self.staging.seal(on_commit=True)
            for name, as_read in merge.files.stamps.items():
                if stamp(file := self.place.folder / name) != as_read:
                    raise StudyError(f"{file}: changed during the import; import again")

    def settings(self, sign: str) -> str:
        """A JSON string is also one in TOML and in YAML."""
        values = {"name": self.target.name, "title": self.converted.title or self.target.name}
        return "".join(f"{k}{sign}{json.dumps(v, ensure_ascii=False)}\n" for k, v in values.items())

    def place_new_deck(self, undo: ExitStack) -> None:
        """The files go first: until the store commits, they are no deck of the user's."""
        for name in [MEDIA_FOLDER, *self.staging.names]:
            if not (self.place.folder / name).exists():
                undo.callback(_remove, self.place.folder / name)
        self.staging.seal(on_commit=False)
        self.staging.settle()
        self.library.decks.add(self.place.path)

    def index_staged(self) -> None:
        """The store goes first, from the staged files, so that a full disk changes nothing."""
        decks, name = self.library.decks, self.target.name
        decks.add(self.place.path)
        files = {
            file.name: (self.place.folder / file.name, file.stamp) for file in decks.files(name)
        }
        for staged in self.staging.names:
            if "/" not in staged and staged.lower().endswith(SUFFIXES):
                files[staged] = self.staging.path(staged), "staged"
        index_deck(self.library.database, name, dict(files.values()))

    def histories(self) -> Iterator[tuple[str, list[Event]]]:
        """Also notes which cards the file suspends, so that a later one can release them."""
        suspended, now = set(self.manifest.suspended), self.library.clock.now()
        for card_id, events in self.converted.histories.items():
            if events and events[-1].kind == "suspend":
                suspended.add(card_id)
            elif card_id in suspended:
                suspended.remove(card_id)
                events = [*events, Event("unsuspend", *now)]
            if events:
                yield f"{self.target.name}/{card_id}", events
        self.manifest.suspended = sorted(suspended)


def _remove(path: Path) -> None:
    """A file, or a folder if it is empty."""
    with suppress(OSError):
        (path.rmdir if path.is_dir() else path.unlink)()
