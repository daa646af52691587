"""Merges card by card: what the file has now, what it had last time, and what the deck has."""

from collections import Counter, defaultdict
from typing import Literal

from studyapp.deck.write import write_note
from studyapp.exchange.merging.identity import Identity
from studyapp.exchange.merging.manifest import Imported, Manifest, Place
from studyapp.exchange.merging.topics import TopicFiles
from studyapp.exchange.model import Converted, Notice

Outcome = Literal["added", "updated", "unchanged", "removed", "conflicts"]
OVERWRITE = "--overwrite takes the file's version"


class Merge:
    """Works in memory, on `files` and on the manifest; nothing is written."""

    def __init__(self, place: Place, deck: str, manifest: Manifest, *, overwrite: bool) -> None:
        self.files = TopicFiles(place, deck, manifest.topics)
        self.counts: Counter[Outcome] = Counter()
        self._place, self._manifest, self._overwrite = place, manifest, overwrite
        self._appended: dict[str, list[str]] = defaultdict(list)
        self._conflicts: list[Notice] = []

    def take(self, converted: Converted, identity: Identity, file_name: str) -> None:
        manifest, source, seen = self._manifest, identity.source, set()
        in_deck = set(self.files.ids)
        for topic, note in identity.named(in_deck):
            new = Imported(source, "" if self._place.is_file else topic, write_note(note))
            if note.id in manifest.notes or note.id in in_deck:
                self._update(note.id, new)
            else:
                self._add(note.id, new)
            seen.add(note.id)
        missing = [
            key
            for key, old in manifest.notes.items()
            if key not in seen and old.source == source and not old.gone
        ]
        # A file of another name may be an export of only one part.
        if manifest.sources[source : source + 1] == [file_name]:
            for note_id in missing:
                self._remove(note_id)
        elif missing:
            why = f"the deck keeps what {manifest.sources[source]} had and this file lacks"
            converted.warn(file_name, f"{why} ({len(missing):,} in all)")
        if not missing or not identity.is_known:
            manifest.sources[source : source + 1] = [file_name]
        self._write_additions(converted, file_name)
        converted.skipped += self._conflicts

    def _add(self, note_id: str, new: Imported) -> None:
        self._appended[new.topic].append(new.text)
        self._manifest.notes[note_id] = new
        self.counts["added"] += 1

    def _update(self, note_id: str, new: Imported) -> None:
        old, current = self._manifest.notes.get(note_id), self.files.text(note_id)
        if current is None and (old is None or old.gone or self._overwrite):
            self._add(note_id, new)
            return
        edited = old is None or current != old.text
        if edited and current != new.text and not self._overwrite:
            if old and old.text == new.text:
                self.counts["unchanged"] += 1
            else:
                did = "deleted" if current is None else "edited"
                self._conflict(note_id, f"you {did} this card and the file changes it too")
            return
        self._manifest.notes[note_id] = new
        filed_under = self._manifest.topics.get(self.files.file(note_id))
        if old and new.topic != old.topic == filed_under:
            self.files.replace(note_id, "")
            self._appended[new.topic].append(new.text)
        elif current != new.text:
            self.files.replace(note_id, new.text)
        else:
            self.counts["unchanged"] += 1
            return
        self.counts["updated"] += 1

    def _remove(self, note_id: str) -> None:
        old, current = self._manifest.notes[note_id], self.files.text(note_id)
        if current not in (None, old.text) and not self._overwrite:
            self._conflict(note_id, "you edited this card and the file no longer has it")
            return
        self._manifest.notes[note_id] = old._replace(gone=True)
        if current is not None:
            self.files.replace(note_id, "")
            self.counts["removed"] += 1

    def _conflict(self, note_id: str, what: str) -> None:
        where = f"{self._place.folder / self.files.file(note_id)}, card {note_id}"
        self._conflicts.append(Notice(where, f"{what}, so your version stays; {OVERWRITE}"))
        self.counts["conflicts"] += 1

    def _write_additions(self, converted: Converted, file_name: str) -> None:
        for topic, texts in self._appended.items():
            self.files.append(topic, texts, converted.intros.get(topic, ""))
        for topic, intro in converted.intros.items():
            if not self.files.has_intro(intro):
                about = topic or "the deck"
                converted.warn(file_name, f"its description of {about} is not written to the deck")
