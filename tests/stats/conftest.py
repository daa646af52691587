from datetime import datetime, timedelta

import pytest
import time_machine

from studyapp.library import Library
from studyapp.schedule.state import Rating


@pytest.fixture
def library(make_deck):
    """The deck `course`: `a0` to `a3` in the topic `first`, and `b0` to `b3` in `second`."""
    files = {
        name: "".join(
            f"## Question {letter}{n} [/] {{#{letter}{n}}}\nAnswer\n\nSolver: oob-error\n"
            for n in range(4)
        )
        for name, letter in (("1-first.md", "a"), ("2-second.md", "b"))
    }
    with Library.open(sync=False) as opened:
        opened.decks.remove("ensembles")
        opened.decks.add(make_deck(files))
        yield opened


@pytest.fixture
def pass_days():
    with time_machine.travel(datetime(2030, 1, 1, 12).astimezone()) as clock:
        yield lambda days: clock.shift(timedelta(days=days))


@pytest.fixture
def rate(library):
    def rate(**ratings):
        for name, rating in ratings.items():
            library.progress.rate(f"course/{name}", Rating(rating), library.clock.now(), 0.9)

    return rate


@pytest.fixture
def make_leech(rate, pass_days):
    def make_leech(name):
        for rating in (4, *(1, 3) * 6):
            rate(**{name: rating})
            pass_days(1)

    return make_leech
