"""Opens a deck's files in the user's own programs."""

import os
import shlex
import subprocess
from pathlib import Path

from studyapp.deck.model import Card, Deck
from studyapp.errors import StudyError

_PLUS_LINE = {"vi", "vim", "nvim", "nano", "pico", "emacs", "emacsclient", "micro", "kak", "joe"}
_COLON_LINE = {"code": ["--wait", "--goto"], "subl": ["--wait"], "zed": ["--wait"], "hx": []}
# Opening any other kind of file could run it.
_VIEWABLE = {
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".tif", ".tiff", ".svg", ".pdf"),
    *(".mp3", ".ogg", ".oga", ".opus", ".wav", ".flac", ".m4a", ".aac"),
    *(".mp4", ".webm", ".mov", ".mkv", ".avi"),
}


def edit_card(deck: Deck, card: Card) -> None:
    """Runs $VISUAL or $EDITOR at the card's line, and waits for it."""
    windows = os.name == "nt"
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    file = deck.folder / card.file
    try:
        command = [part.strip('"') for part in shlex.split(setting, posix=not windows)]
        command = command or ["notepad" if windows else "vi"]
        program = Path(command[0]).stem.lower()
        if program in _COLON_LINE:
            command += [*_COLON_LINE[program], f"{file}:{card.line}"]
        else:
            command += [f"+{card.line}", str(file)] if program in _PLUS_LINE else [str(file)]
        subprocess.run(command, check=False)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise StudyError(f"editor '{setting}' would not start: {cause}; set EDITOR") from error


def open_media(deck: Deck, name: str) -> None:
    """Shows an image, a sound or a video of the deck in the system's viewer."""
    import click

    path = (deck.folder / name).resolve()
    if not path.is_relative_to(deck.folder.resolve()) or not path.is_file():
        raise StudyError(f"{name}: not in {deck.folder}; put the file there")
    if path.suffix.lower() not in _VIEWABLE:
        raise StudyError(f"{path}: not an image, a sound or a video; open it yourself")
    if click.launch(str(path)):
        raise StudyError(f"{path}: no viewer would start; open it yourself")
