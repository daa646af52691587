"""Which of a file's notes were imported before, and the ids that all of them get."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from studyapp.deck import cloze
from studyapp.deck.cards import cards_of
from studyapp.deck.model import Note
from studyapp.deck.parse import parse_topic
from studyapp.deck.recognise import Likeness, recognise
from studyapp.exchange.merging.manifest import Manifest
from studyapp.exchange.model import Converted
from studyapp.exchange.names import slug

_CLOZE_MARKS = re.compile(r"\{\{c\d+::|\}\}")


class Identity:
    """A file is a new version of an earlier source if they share cards, whatever it is called."""

    def __init__(self, converted: Converted, file_name: str, manifest: Manifest) -> None:
        self._converted, self._manifest = converted, manifest
        self._notes = [note for notes in converted.topics.values() for note in notes]
        self._earlier: dict[int, dict[str, Note]] = defaultdict(dict)
        for note_id, imported in manifest.notes.items():
            for note in parse_topic(imported.text, "").notes:
                self._earlier[imported.source][note_id] = note
        shares = {source: self._share(source, file_name) for source in self._earlier}
        best = max(shares, key=shares.__getitem__, default=0)
        self.is_known = shares.get(best, 0) >= 0.5
        self.source = best if self.is_known else len(manifest.sources)

    def _share(self, source: int, file_name: str) -> float:
        """The share of the smaller that is in both; any at all counts under the same name."""
        earlier, same_name = self._earlier[source], self._manifest.sources[source] == file_name
        ids = {self._own_id(note.id, source) for note in self._notes} & earlier.keys()
        if self._converted.universal_ids and ids:
            return 1 + same_name
        questions, answers = (
            Counter(side) for side in zip(*map(_likeness, earlier.values()), strict=True)
        )
        new = list(map(_likeness, self._notes))
        repeats = Counter(each.answer for each in new)
        shared = sum(
            question in questions or (bool(answer) and answers[answer] == repeats[answer] == 1)
            for question, answer in new
        )
        if same_name and (shared or ids):
            return 2
        # Under another name, the same question may well be another chapter's.
        unchanged = len(set(new) & set(map(_likeness, earlier.values())))
        return (shared + unchanged) / 2 / max(min(len(new), len(earlier)), 1)

    def _own_id(self, written: str, source: int) -> str:
        """Two files may each number their rows from 1."""
        other = self._manifest.notes.get(written)
        clashes = other and other.source != source and not self._converted.universal_ids
        return f"{written}.{source + 1}" if clashes else written

    def named(self, in_deck: Collection[str]) -> Iterator[tuple[str, dict[str, Note]]]:
        """Each topic with its notes, by their lasting ids."""
        earlier = self._earlier[self.source]
        ids = self._known_ids(earlier)
        taken = {*in_deck, *self._manifest.notes, *ids.values()}
        labels, start = self._converted.labels, 0
        for topic, notes in self._converted.topics.items():
            by_id = {}
            for position, note in enumerate(notes, start):
                if not (note_id := ids.get(position)):
                    note_id = _fresh_id(note, labels.get(note, "") if labels else "", taken)
                    taken.add(note_id)
                elif self._converted.positional_clozes and note_id in earlier:
                    note = _renumbered(note, earlier[note_id])
                by_id[note_id] = note
            start += len(notes)
            yield topic, by_id

    def _known_ids(self, earlier: dict[str, Note]) -> dict[int, str]:
        """By position: the id that the file states, or else that of the note it used to be."""
        stated: dict[str, int] = {}
        for position, note in enumerate(self._notes):
            if note.id:
                stated.setdefault(self._own_id(note.id, self.source), position)
        ids = {position: note_id for note_id, position in stated.items()}
        if not earlier:
            return ids
        old = {key: _likeness(note) for key, note in earlier.items() if key not in stated}
        new = {at: _likeness(note) for at, note in enumerate(self._notes) if at not in ids}
        recent = {key for key in old if not self._manifest.notes[key].gone}
        ids |= recognise(old, new, recent)
        unclaimed = recent - set(ids.values())
        for position in sorted(new.keys() - ids.keys()):
            label = slug(self._converted.labels.get(self._notes[position], ""))
            if label in unclaimed:
                unclaimed.remove(label)
                ids[position] = label
        return ids


def _likeness(note: Note) -> Likeness:
    if note.kind == "recall":
        return Likeness(note.question, note.answer)
    answer = "\n".join(card.answer for card in cards_of(note, "", "", ""))
    return Likeness(_CLOZE_MARKS.sub("", note.question), answer)


def _fresh_id(note: Note, label: str, taken: Collection[str]) -> str:
    if label and (name := slug(label)) and name not in taken:
        return name
    checksum = zlib.crc32(note.question.encode())
    while (note_id := f"{checksum:08x}") in taken:
        checksum = zlib.crc32(b"%d" % len(taken), checksum)
    return note_id


def _renumbered(note: Note, before: Note) -> Note:
    """Each deletion keeps the number, and so the history, that its text had before."""
    if note.kind != "cloze" or before.kind != "cloze":
        return note
    text, found = note.question, cloze.deletions(note.question)
    free = {
        d.number: before.question[d.text_start : d.text_end]
        for d in cloze.deletions(before.question)
    }
    highest, numbers = max(free), {}
    for each in found:
        hidden = text[each.text_start : each.text_end]
        if (number := next((n for n, was in free.items() if was == hidden), None)) is not None:
            numbers[each] = number
            del free[number]
    reworded = iter(free)
    for at, each in enumerate(found, highest + 1):
        if each not in numbers:
            numbers[each] = next(reworded, at)
    for each in reversed(found):
        text = f"{text[: each.start]}{{{{c{numbers[each]}::{text[each.text_start :]}"
    return note._replace(question=text)
