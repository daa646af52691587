"""Ids for cards written without one."""

import re
import zlib
from collections.abc import Container


def fresh_id(question: str, taken: Container[str]) -> str:
    """A readable id that depends only on the question, unless that one is taken."""
    words = re.findall(r"[^\W_]+", question[:80].lower())[:4]
    checksum = zlib.crc32(question.encode())
    while (note_id := "-".join([*words, f"{checksum:08x}"])) in taken:
        checksum += 1
    return note_id
