"""The review log as a table."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import datetime
from functools import cache, lru_cache
from itertools import chain, islice
from pathlib import Path

from studyapp.exchange.table import csv_bytes
from studyapp.files import replacing
from studyapp.library import Library
from studyapp.schedule.clock import day_text, local_time
from studyapp.schedule.state import Outcome, Rating
from studyapp.store import events

COLUMNS = ("card", "time", "day", "event", "rating", "interval_seconds", "duration_ms")
_RATINGS: dict[int | None, str] = {rating: rating.name.lower() for rating in Rating}
_BOM = "\ufeff".encode()


def rows(library: Library) -> Iterator[tuple[object, ...]]:
    # A long log repeats the same few days, intervals and minutes, and converting them is slow.
    date_of = cache(day_text)
    seconds_of = cache(lambda phase, wait: Outcome(phase, 0, wait).seconds)
    zone_of = lru_cache(1)(lambda minute: local_time(minute * 60_000).tzinfo)
    for card_id, (kind, at, day, rating, phase, _, wait, duration) in events.whole_log(
        library.database
    ):
        time = datetime.fromtimestamp(at // 1000, zone_of(at // 60_000)).isoformat()
        interval = seconds_of(phase, wait) if rating else None
        yield card_id, time, date_of(day), kind, _RATINGS.get(rating), interval, duration


def write(log: Iterable[tuple[object, ...]], file: Path | None) -> None:
    """As CSV, a batch at a time. Only a file gets the byte-order mark that spreadsheets want."""
    remaining = chain([COLUMNS], log)
    with ExitStack() as stack:
        out = sys.stdout.buffer
        if file:
            out = stack.enter_context(stack.enter_context(replacing(file)).open("wb"))
            out.write(_BOM)
        while batch := list(islice(remaining, 10_000)):
            out.write(csv_bytes(batch).removeprefix(_BOM))
