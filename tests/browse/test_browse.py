from contextlib import nullcontext

import pytest

from benchmarks.collection import make_collection
from studyapp import editor
from studyapp.library import Library
from studyapp.schedule.state import Phase, Rating
from studyapp.store import browsing, cards
from studyapp.store.browsing import Query
from studyapp.store.selection import Selection
from studyapp.ui.app import StudyApp
from studyapp.ui.browse import BrowseScreen
from studyapp.ui.chores import Chores

DECK = {
    "trees.md": "## What is E[X] of [/] a tree? {#tree}\nIts mean\n\nTags: maths\n"
    "## Why prune? {#prune}\nLess variance\n",
    "nets.md": "## Why dropout? {#dropout}\nLess variance too\n",
}


@pytest.fixture
def library(make_deck):
    with Library.open(sync=False) as opened:
        opened.decks.remove("ensembles")
        opened.decks.add(make_deck(DECK))
        yield opened


@pytest.fixture(autouse=True)
def no_chores(monkeypatch):
    monkeypatch.setattr(Chores, "tidy", lambda _: None)


def browse(library):
    return StudyApp(library, lambda app: app.push_screen(BrowseScreen())).run_test()


async def press(pilot, *keys):
    """Gives the ids that are listed once any search has finished."""
    await pilot.press(*keys)
    await pilot.pause()
    while any(not worker.is_finished for worker in pilot.app.workers):
        await pilot.pause(0.01)
    found = cards.entries_by_key(pilot.app.library.database, list(pilot.app.screen.rows.items))
    return [entry.card.id.partition("/")[2] for entry in found]


async def text_of(pilot):
    await pilot.pause(0.1)
    await pilot.pause()
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


async def test_search_and_filters_narrow_the_list(library):
    async with browse(library) as pilot:
        assert await press(pilot) == ["dropout", "tree", "prune"]
        assert await press(pilot, *"vari") == ["dropout", "prune"]
        assert await press(pilot, "down", "t", *"tr", "enter") == ["prune"]
        assert await press(pilot, "g", "down", "enter") == []
        assert "No cards match" in await text_of(pilot)
        await press(pilot, "s", "r", "e", "end")
        assert len(await press(pilot, "x")) == 3


async def test_suspend_and_reset_show_in_the_history_and_can_be_undone(library):
    library.progress.rate("course/tree", Rating.EASY, library.clock.now(), 0.9)
    before = library.entry("course/tree")
    async with browse(library) as pilot:
        await press(pilot)
        await press(pilot, "down", "down", "s", "r")
        state = library.entry("course/tree").state
        assert (state.suspended, state.phase) == (True, Phase.NEW)
        shown = await text_of(pilot)
        assert shown.count("E[X] of [/] a tree") == 2
        assert all(word in shown for word in ("Its mean", "reset", "Easy", "Unsuspend"))
        await press(pilot, "s", "up", "u", "u", "u", "u")
        assert pilot.app.screen.entry == before


async def test_an_edit_shows_at_once(library, make_deck, monkeypatch):
    edited = {"nets.md": "## New {#new}\nCard\n## Why drop units? {#dropout}\nVariance\n"}
    monkeypatch.setattr(editor, "edit_card", lambda *_: make_deck(edited))
    async with browse(library) as pilot:
        monkeypatch.setattr(pilot.app, "suspend", nullcontext)
        await press(pilot)
        assert await press(pilot, "down", "e") == ["new", "dropout", "tree", "prune"]
        assert pilot.app.screen.entry.card.question == "Why drop units?"


async def test_only_the_rows_in_view_are_read(home, monkeypatch):
    make_collection(home, cards=3000, reviews=0, days=0)
    read, real = [], cards.entries_by_key
    monkeypatch.setattr(
        cards, "entries_by_key", lambda db, keys: read.extend(keys) or real(db, keys)
    )
    with Library.open() as library:
        async with browse(library) as pilot:
            assert "3,000 cards" in await text_of(pilot) + await text_of(pilot)
            await pilot.press("down", "end")
            assert "3,000 of 3,000" in await text_of(pilot)
    assert 0 < len(read) < 60
    assert browsing.search(home, Query(Selection(search="none")), 1, lambda: True) is None


def test_states_and_orders_agree_with_the_cards(home):
    make_collection(home, cards=120, reviews=1200, days=700)
    with Library.open() as library:
        today = library.clock.now().day
        library.progress.mark([next(library.cards()).id], "suspend", library.clock.now())

        def states(**query):
            keys = browsing.search(home, Query(**query), today, lambda: False)
            return [entry.state for entry in cards.entries_by_key(library.database, list(keys))]

        everything = states()
        apart = ("new", "learning", "young", "mature", "suspended")
        assert sum(len(states(state=name)) for name in apart) == len(everything) == 120
        assert states(state="leech") == [each for each in everything if each.is_leech] != []
        waiting = [each for each in everything if each.due_day and not each.suspended]
        assert states(state="due") == [each for each in waiting if each.due_day <= today] != []
        assert states(order="due")[: len(waiting)] == sorted(waiting, key=lambda s: s.due_day)
        assert states(order="lapses") == sorted(everything, key=lambda each: -each.lapses)
