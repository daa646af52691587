"""The text of a file from another tool."""

import re
import unicodedata
from typing import NamedTuple

from studyapp.errors import StudyError
from studyapp.text import clean, decode

# Copied from a chat or a README together with its code fence.
_FENCED = re.compile(r"(\s*)```\w*\n(?!(?s:.*?)\n```(?s:.*?)\n```)((?s:.*)\n)```\s*")


class Source(NamedTuple):
    name: str  # For messages.
    text: str
    assumed: str = ""  # The encoding, where it had to be assumed.


def tidy(text: str) -> str:
    """Clean text in which what looks the same is the same: composed accents and plain spaces."""
    return unicodedata.normalize("NFC", clean(text)).replace("\xa0", " ")


def read_source(data: bytes, name: str, encoding: str | None = None) -> Source:
    try:
        text, used = (data.decode(encoding), "utf") if encoding else decode(data)
    except LookupError as error:
        raise StudyError(f"'{encoding}' is not an encoding; try cp1251 or shift_jis") from error
    except UnicodeError as error:
        raise StudyError(f"{name}: not written in {encoding}; name another encoding") from error
    if text.count("\0") > max(2, text.count("\n") - 1):
        raise StudyError(f"{name}: not text, or UTF-16 with no byte-order mark; save it as UTF-8")
    text = tidy(text)
    if fenced := _FENCED.fullmatch(text):
        text = f"{fenced[1]}\n{fenced[2]}"
    return Source(name, text, "" if used.lower().startswith(("utf", "ascii")) else used)
