"""Recognises a note that has no id, after an edit, by its question or its answer."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

from studyapp.deck.model import Card

_Place = TypeVar("_Place")
_ALIKE = 0.6
_MOST_COMPARED = 400  # Pairs in one group; beyond it they are matched in file order.


class Likeness(NamedTuple):
    question: str
    answer: str


def likeness(cards: Sequence[Card]) -> Likeness:
    """Of one note, from its cards."""
    return Likeness(cards[0].question, "\n".join(card.answer for card in cards))


def recognise(
    old: Mapping[str, Likeness], new: Mapping[_Place, Likeness], recent: Container[str]
) -> dict[_Place, str]:
    """For each new note that is an old one, the old one's id.

    An answer such as "Yes" is weak evidence, so it counts alone only for a `recent` note, one
    that left in this very edit; an older one must have a similar question too.
    """
    found: dict[_Place, str] = {}
    old, new = dict(old), dict(new)
    by_answer: Callable[[Likeness], Hashable] = lambda note: note.answer or object()  # noqa: E731
    for shared in (lambda note: note, lambda note: note.question, by_answer):
        groups: dict[Hashable, tuple[list[str], list[_Place]]] = defaultdict(lambda: ([], []))
        for note_id, note in old.items():
            groups[shared(note)][0].append(note_id)
        for place, note in new.items():
            groups[shared(note)][1].append(place)
        for note_ids, places in groups.values():
            for note_id, place in list(_pairs(note_ids, places, old, new)):
                if (
                    shared is not by_answer
                    or note_id in recent
                    or _similarity(old[note_id].question, new[place].question) >= _ALIKE
                ):
                    found[place] = note_id
                    del old[note_id], new[place]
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
    return SequenceMatcher(None, one[:300], other[:300]).ratio()
