"""What it means to trust a deck's code: one digest over all the source that it can import."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from studyapp.deck.layout import SOLVERS_FOLDER
from studyapp.deck.model import Deck
from studyapp.text import read_bytes


def read_sources(folder: Path) -> dict[str, bytes]:
    """Every Python file under the folder, by relative path.

    Solvers are imported from what this returns and from nothing else, so bytecode and compiled
    modules in the folder never run.
    """
    sources = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name.isidentifier()]
        for path in (Path(parent, name) for name in files):
            if path.suffix == ".py" and not path.name.startswith(".") and path.is_file():
                sources[path.relative_to(folder).as_posix()] = read_bytes(path)
    return sources


def digest_of(sources: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, source in sorted(sources.items()):
        digest.update(os.fsencode(name) + b"\0" + hashlib.sha256(source).digest())
    return digest.hexdigest() if sources else ""


def code_digest(deck: Deck) -> str:
    """Changes whenever the deck's code does; empty if it has none."""
    return digest_of(read_sources(deck.folder / SOLVERS_FOLDER))
