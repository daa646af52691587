import asyncio
from contextlib import asynccontextmanager

import pytest

from studyapp.lab import playback
from studyapp.ui.app import StudyApp
from studyapp.ui.lab import LabPane, LabScreen, SolverPicker
from studyapp.ui.lab.experiment import Stage
from studyapp.worker import Worker


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    warm = Worker.warm
    monkeypatch.setattr(Worker, "warm", lambda self: warm(self, ()))
    monkeypatch.setattr(playback, "DURATION", 0)


def shown(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def see(pilot, text):
    """Waits for the text to be on screen, and gives the whole screen."""
    for _ in range(600):
        await pilot.pause()
        if text in shown(pilot.app):
            return shown(pilot.app)
        await asyncio.sleep(0.05)
    pytest.fail(f"never saw {text!r} in\n{shown(pilot.app)}")


async def click(pilot, text):
    lines = (await see(pilot, text)).splitlines()
    y = next(y for y, line in enumerate(lines) if text in line)
    await pilot.click(offset=(lines[y].index(text), y))


@pytest.fixture
def revealed(library):
    @asynccontextmanager
    async def revealed():
        app = StudyApp(library, lambda app: app.study(library.select("course")))
        async with app.run_test(size=(80, 24)) as pilot:
            await pilot.press("space")
            yield pilot

    return revealed


async def test_the_pane_leads_with_the_cards_claim(add_deck, coin, revealed):
    add_deck({"coin.py": coin}, links="coin/some")
    async with revealed() as pilot:
        screen = await see(pilot, "✓ Holds")
        assert "Some are heads" in screen and "Count of heads" in screen
        pane = pilot.app.screen.query_one(LabPane)
        assert not pane.has_focus_within
        pane.experiment.seed = 0
        await click(pilot, "new seed")
        assert pane.experiment.seed != 0
        await pilot.press("v")
        await see(pilot, "Is the coin fair?")


@pytest.mark.parametrize(
    ("code", "message"),
    [("import os; os._exit(1)", "crashed"), ("raise ValueError('[/]')", "[/]")],
)
async def test_study_goes_on_after_a_failure(add_deck, coin, revealed, library, code, message):
    add_deck({"coin.py": coin.replace('print("stray")', code)})
    async with revealed() as pilot:
        assert message in await see(pilot, "did not finish")
        await pilot.press("3")
    assert library.entry("course/q").state.reviews == 1


async def test_rating_does_not_wait_for_a_hung_solver(add_deck, coin, revealed, library):
    add_deck({"coin.py": coin.replace('print("stray")', "import time; time.sleep(600)")})
    async with revealed() as pilot:
        await see(pilot, "Training")
        await pilot.press("3")
        assert library.entry("course/q").state.reviews == 1


async def test_code_runs_only_once_it_is_trusted(add_deck, coin, revealed, library, tmp_path):
    sign = tmp_path / "imported"
    deck = add_deck({"coin.py": f"open({str(sign)!r}, 'w').close()\n{coin}"}, trusted=False)
    async with revealed() as pilot:
        await see(pilot, "its own code")
        await pilot.press("l")
        await see(pilot, "Trust this deck?")
        await pilot.press("v", "escape", "n", "t")
        (deck.folder / "solvers/_late.py").write_text("")
        await pilot.press("y")
        assert not sign.exists() and not library.decks.is_trusted(deck)
        await pilot.press("y")
        await see(pilot, "✓ Holds")
        await pilot.press("escape")
        assert "Answer" in await see(pilot, "✓ Holds")


async def test_the_lab_turns_predicts_and_steps(add_deck, coin, library):
    add_deck({"coin.py": coin, "twin.py": coin})
    lab = LabScreen("course", ["coin/fair", "coin/some", "twin/some"], seed=1)
    async with StudyApp(library, lambda app: app.push_screen(lab)).run_test() as pilot:
        assert "A coin [/] E[X]" in await see(pilot, "✓ Holds")
        await pilot.press("right", "right")
        await see(pilot, "Will the claim hold with bias = 0.6?")
        await pilot.press("n")
        assert "✗ Fails" in await see(pilot, "You were right")
        await click(pilot, "▸")
        await click(pilot, "It will hold")
        assert "1 of 2" in await see(pilot, "Not this time")

        await pilot.press("tab")
        assert "✓ Holds" in await see(pilot, "Count of heads")
        await pilot.press("p")
        await see(pilot, "Share of heads")
        await pilot.press("c")
        assert "It is loaded" in await see(pilot, "✗ Fails")
        await pilot.press("c")
        await see(pilot, "✓ Holds: share")
        await pilot.press("s")
        await see(pilot, "Count of heads")
        assert (lab.experiment.name, lab.experiment.stage is Stage.FAILED) == ("twin", False)


async def test_the_picker_opens_any_solver(add_deck, coin, library):
    add_deck({"coin.py": coin})
    async with StudyApp(library, lambda app: app.push_screen(SolverPicker())).run_test() as pilot:
        await see(pilot, "bagging-variance")
        await pilot.press(*"e:coin")
        assert "bagging-variance" not in await see(pilot, "Is the coin fair?")
        await pilot.press("enter")
        await see(pilot, "✓ Holds")
