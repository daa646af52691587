"""Runs the app in the terminal."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from studyapp.library import Library

if TYPE_CHECKING:
    from studyapp.ui.app import StudyApp


def launch(library: Library, opening: Callable[[StudyApp], object]) -> None:
    """`opening` pushes the first screen. Raises the `StudyError` that ended the app, if any."""
    # Start-up makes many objects and no garbage; the app turns collection on after its first paint.
    gc.disable()
    from studyapp.ui.app import StudyApp

    app = StudyApp(library, opening)
    app.run()
    if app.failure:
        raise app.failure
    if app.return_code:
        sys.exit(app.return_code)
