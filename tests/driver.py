"""Drives the app as a learner would: by keys, and by what is on the screen."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from textual.events import Paste

from studyapp.ui.app import StudyApp


class Learner:
    def __init__(self, pilot):
        self.app, self.click = pilot.app, pilot.click

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def until(self, done):
        try:
            async with asyncio.timeout(40):
                while not done():
                    await asyncio.sleep(0.02)
        except TimeoutError:
            pytest.fail(f"it never happened:\n{self.text}")

    async def sees(self, text):
        await self.until(lambda: text in self.text)

    async def press(self, *keys):
        for key in keys:
            self.app.simulate_key(key)
            await asyncio.sleep(0.03)

    async def write(self, text):
        await self.until(lambda: hasattr(self.app.focused, "text"))
        editor, before = self.app.focused, self.app.focused.text
        self.app.post_message(Paste(text))
        await self.until(lambda: editor.text != before)


@asynccontextmanager
async def opened(library, opening):
    library.change_settings(auto_solve=False)
    async with StudyApp(library, opening).run_test() as pilot:
        yield Learner(pilot)
