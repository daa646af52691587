"""The review log as a table."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from studyapp.exchange.table import csv_bytes
from studyapp.files import replacing
from studyapp.library import Library
from studyapp.schedule.clock import day_text, local_time
from studyapp.schedule.state import Outcome, Rating
from studyapp.store import events

COLUMNS = ("card", "time", "day", "event", "rating", "interval_seconds", "duration_ms")
_BOM = "\ufeff".encode()


def rows(library: Library) -> Iterator[tuple[object, ...]]:
    for card_id, event in events.whole_log(library.database):
        rating = Rating(event.rating).name.lower() if event.rating else None
        interval = Outcome(event.phase, event.step, event.wait).seconds if rating else None
        when = local_time(event.at).isoformat(), day_text(event.day)
        yield card_id, *when, event.kind, rating, interval, event.duration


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
