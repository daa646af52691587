"""Recognises a note that has no id, after an edit, by its question or its answer."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

from studyapp.deck.model import Card

_Place = TypeVar("_Place")
_ALIKE = 0.6
_MOST_COMPARED = 400  # Pairs in one group; beyond it they are matched in file order.


class Likeness(NamedTuple):
    question: str
    answer: str


class _Cloze(Likeness):
    """An edit to one deletion changes the whole note, so its cards are evidence one by one."""

    cards: Sequence[Likeness]


def likeness(cards: Sequence[Card]) -> Likeness:
    """Of one note, from its cards."""
    each = [Likeness(_as_read(card.question), _as_read(card.answer)) for card in cards]
    if cards[0].kind != "cloze":
        return each[0]
    cloze = _Cloze(each[0].question, "\n".join(card.answer for card in each))
    cloze.cards = each
    return cloze


def _as_read(text: str) -> str:
    """Without what an editor changes unseen: spacing, wrapping, and how accents are stored."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _deletions(note: Likeness) -> Sequence[Likeness]:
    return note.cards if isinstance(note, _Cloze) else ()


def recognise(
    old: Mapping[str, Likeness], new: Mapping[_Place, Likeness], recent: Container[str]
) -> dict[_Place, str]:
    """For each new note that is an old one, the old one's id.

    An answer such as "Yes" is weak evidence, so it counts alone only for a `recent` note, one
    that left in this very edit; an older one must have a similar question too.
    """
    found: dict[_Place, str] = {}
    old, new = dict(old), dict(new)

    def match(
        evidence: Callable[[Likeness], Iterable[Hashable]], is_enough_for: Container[str]
    ) -> None:
        if not old or not new:
            return
        groups: dict[Hashable, tuple[list[str], list[_Place]]] = defaultdict(lambda: ([], []))
        for note_id, note in old.items():
            for shared in dict.fromkeys(evidence(note)):
                groups[shared][0].append(note_id)
        for place, note in new.items():
            for shared in dict.fromkeys(evidence(note)):
                groups[shared][1].append(place)
        for note_ids, places in groups.values():
            unmatched = [each for each in note_ids if each in old], [p for p in places if p in new]
            for note_id, place in list(_pairs(*unmatched, old, new)):
                questions = old[note_id].question, new[place].question
                if note_id in is_enough_for or _similarity(*questions) >= _ALIKE:
                    found[place] = note_id
                    del old[note_id], new[place]

    match(lambda note: [note], old)
    match(lambda note: [note.question], old)
    match(lambda note: [card.question for card in _deletions(note)], old)
    match(lambda note: [note.answer] if note.answer else [], recent)
    match(lambda note: [card.answer for card in _deletions(note)], ())
    return found


def _pairs(
    note_ids: list[str],
    places: list[_Place],
    old: Mapping[str, Likeness],
    new: Mapping[_Place, Likeness],
) -> Iterator[tuple[str, _Place]]:
    """Pairs off the notes of one group, the most alike first."""
    if not 1 < len(note_ids) * len(places) <= _MOST_COMPARED:
        yield from zip(note_ids, places, strict=False)
        return
    pairs = [(note_id, place) for note_id in note_ids for place in places]
    pairs.sort(key=lambda pair: -sum(map(_similarity, old[pair[0]], new[pair[1]])))
    used: set[object] = set()
    for pair in pairs:
        if used.isdisjoint(pair):
            used.update(pair)
            yield pair


def _similarity(one: str, other: str) -> float:
    return 1 if one == other else SequenceMatcher(None, one[:300], other[:300]).ratio()
