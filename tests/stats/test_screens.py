"""The Progress and Settings screens."""

import pytest

from studyapp.library.session import CramSession
from studyapp.settings import Settings, load_settings
from studyapp.ui import lab
from studyapp.ui.app import StudyApp
from studyapp.ui.base import Page
from studyapp.ui.chores import Chores
from studyapp.ui.progress import ProgressScreen
from studyapp.ui.settings import SettingsScreen


@pytest.fixture
def opened(library, monkeypatch):
    monkeypatch.setattr(Chores, "tidy", lambda _: None)
    library.settings = library.settings._replace(auto_solve=False)

    def opened(screen, size=(80, 24)):
        return StudyApp(library, lambda app: app.push_screen(screen())).run_test(size=size)

    return opened


async def text_of(pilot):
    await pilot.pause()
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


async def test_each_page_says_how_to_fill_it(opened):
    async with opened(ProgressScreen) as pilot:
        await pilot.press("w")
        assert "0/4" in await text_of(pilot)
        for hint in ("gets a square", "After 20", "No tests yet"):
            await pilot.press("right")
            assert hint in await text_of(pilot)


@pytest.mark.parametrize(("rating", "cram"), [(1, False), (4, True)])
async def test_one_key_studies_the_weakest_topic(opened, rate, rating, cram):
    rate(b0=rating, b1=rating, b2=rating, b3=rating)
    async with opened(ProgressScreen) as pilot:
        await pilot.press("w")
        session = pilot.app.screen.session
        assert (session.current.card.topic, isinstance(session, CramSession)) == ("second", cram)


async def test_a_leech_offers_its_lab(opened, make_leech, monkeypatch):
    make_leech("a2")
    asked = []
    monkeypatch.setattr(lab, "LabScreen", lambda *links: asked.append(links) or Page())
    async with opened(lambda: ProgressScreen("course"), (160, 45)) as pilot:
        assert "6× Question a2 [/]" in await text_of(pilot)
        await pilot.press("tab", "enter")
    assert asked == [("course", ("oob-error",))]


async def test_settings_are_saved_as_they_change(opened, home):
    async with opened(SettingsScreen) as pilot:
        await pilot.press(*"85", "down", *"1,000", "down", "down", "down", "space")
        assert not pilot.app.current_theme.dark
        await pilot.click("#typed_answers")
        await pilot.press("up", "up", "6", "escape")
    changes = {"theme": "light", "typed_answers": True, "day_starts_at": 6}
    assert load_settings(home) == Settings(0.85, 1000, **changes)


async def test_a_bad_value_names_its_key_and_is_not_saved(opened, home):
    async with opened(SettingsScreen) as pilot:
        await pilot.press("down", "left_square_bracket", "slash", "enter")
        assert "new_per_day cannot be '[/'" in await text_of(pilot)
        await pilot.press("down")
        assert pilot.app.screen.query_one("#new_per_day").value == "20"
    assert load_settings(home) == Settings()
