from datetime import datetime, timedelta

import pytest
import time_machine

from studyapp.library import Library


@pytest.fixture
def library():
    """Without the bundled deck, so that a test sees only its own cards."""
    with Library.open(sync=False) as opened:
        opened.decks.remove("ensembles")
        yield opened


@pytest.fixture
def pass_days():
    """Stops the clock at noon, and moves it on when called."""
    with time_machine.travel(datetime(2030, 1, 1, 12).astimezone(), tick=False) as clock:
        yield lambda days: clock.shift(timedelta(days=days))


@pytest.fixture
def add_cards(library, make_deck):
    """Adds the deck `course`, with cards `course/0` and up."""

    def add_cards(count, more=""):
        cards = "".join(f"## Question {n} {{#{n}}}\nAnswer {n}\n" for n in range(count))
        library.decks.add(make_deck({"topic.md": more + cards}))

    return add_cards
