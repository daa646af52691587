"""Ids for cards written without one."""

import re
import unicodedata
import zlib
from collections.abc import Collection


def fresh_id(question: str, taken: Collection[str]) -> str:
    """A readable id that depends only on the question, unless that one is taken."""
    question = unicodedata.normalize("NFC", question)
    words = re.findall(r"[^\W_]+", question[:80].lower())[:4]
    checksum = zlib.crc32(question.encode())
    while (note_id := "-".join([*words, f"{checksum:08x}"])) in taken:
        # Leaps, since many notes may share a question such as "Which is true?".
        checksum = zlib.crc32(b"%d" % len(taken), checksum)
    return note_id
