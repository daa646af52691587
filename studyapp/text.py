"""Plain text: reading it from users' files, cleaning it, and counting in words."""

import re
from pathlib import Path
from typing import NamedTuple

from studyapp.errors import StudyError

MAX_TEXT_BYTES = 256 * 2**20

# Escape codes would reach the terminal even inside a widget that has markup switched off.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;:]*m")  # In text copied from a terminal.


class Decoded(NamedTuple):
    text: str
    encoding: str


def clean(text: str) -> str:
    """The text with plain newlines and no control characters."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROLS.sub("", _COLOUR_CODES.sub("", text))


def decode(data: bytes) -> Decoded:
    """Bytes as text, not yet cleaned: by their byte-order mark, as UTF-8, or as Windows-1252."""
    from bs4.dammit import UnicodeDammit  # Deferred: an ordinary start reads no file.

    result = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return Decoded(result.unicode_markup or "", result.original_encoding or "utf-8")


def read_bytes(path: Path) -> bytes:
    """A user's text file, undecoded; refused if it is missing or too large."""
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise StudyError(f"{path}: larger than {MAX_TEXT_BYTES >> 20} MiB; split the file")
        return path.read_bytes()
    except OSError as error:
        raise StudyError(f"{path}: {error.strerror}; check the path and its permissions") from error


def read_text(path: Path) -> str:
    """A user's text file, however it was saved."""
    return clean(decode(read_bytes(path)).text)


def counted(count: int, noun: str) -> str:
    """The count with its noun, as in "1 card" and "2 cards"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
