"""Works out today's queue, within each deck's limits."""

from itertools import islice

from studyapp.library.library import Library
from studyapp.schedule.clock import Moment
from studyapp.schedule.queue import Counts, Queue, unburied
from studyapp.store import cards, due
from studyapp.store.rows import Entry
from studyapp.store.selection import Selection


def _end_of_day(library: Library, now: Moment) -> int:
    # A step that straddles the turn of the day still belongs to this sitting.
    return max(int(library.clock.start_of(now.day + 1).timestamp() * 1000), now.at + 20 * 60_000)


def _allowance(library: Library, done: due.DoneToday) -> tuple[int, int]:
    """How many more new cards and reviews a deck may serve today."""
    settings = library.settings
    return max(settings.new_per_day - done.new, 0), max(settings.reviews_per_day - done.reviews, 0)


def build_queue(library: Library, selection: Selection, now: Moment) -> Queue:
    database, end_of_day = library.database, _end_of_day(library, now)
    timed: list[tuple[int, int]] = []
    reviews: list[int] = []
    new: list[int] = []
    for deck in selection.decks or [deck.name for deck in library.decks.all()]:
        within = selection._replace(decks=(deck,))
        done = due.done_today(database, deck, now.day)
        steps = due.timed(database, within, end_of_day)
        timed += [(due_at, key) for due_at, key, _ in steps]
        families = {*done.families, *(family for _, _, family in steps if family)}
        new_left, reviews_left = _allowance(library, done)
        candidates = due.reviews(database, within, now.day, 2 * reviews_left)
        reviews += islice(unburied(candidates, families), reviews_left)
        new += islice(unburied(due.new(database, within), families), new_left)
    return Queue(timed, reviews, new)


def due_entries(library: Library, selection: Selection) -> list[Entry]:
    """Today's queue, in order."""
    now = library.clock.now()
    keys = build_queue(library, selection, now).in_order(now.at)
    return cards.entries_by_key(library.database, keys)


def topic_counts(library: Library, deck: str, now: Moment) -> dict[str, Counts]:
    """What each topic would serve today if it were studied alone."""
    database = library.database
    new_left, reviews_left = _allowance(library, due.done_today(database, deck, now.day))
    waiting = due.waiting_by_topic(database, deck, now.day, _end_of_day(library, now))
    return {
        topic: Counts(min(new, new_left), timed, min(reviews, reviews_left))
        for topic, (new, timed, reviews) in waiting.items()
    }


def next_due(library: Library, selection: Selection) -> tuple[int, int]:
    """In how many days there are reviews again, and how many."""
    today = library.clock.now().day
    day, count = due.soonest(library.database, selection, today + 1)
    return day - today, count
