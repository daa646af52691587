"""Which files make up a deck. Every start asks, so this imports no parser."""

import re
from pathlib import Path

from studyapp.text import clean

SETTINGS_FILE = "deck.toml"
SOLVERS_FOLDER = "solvers"
SUFFIXES = (".md", ".markdown")


def topic_files(path: Path) -> list[Path]:
    """The deck's topics in file-name order, where 2 comes before 10."""
    if not path.is_dir():
        return [path]
    files = (
        file
        for file in path.iterdir()
        if file.suffix.lower() in SUFFIXES
        and file.stem.lower() != "readme"
        and not file.name.startswith(".")
    )
    return sorted(files, key=lambda file: (re.sub(r"\d+", _padded, file.name.lower()), file.name))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(12)


def topic_name(file: Path) -> str:
    """`05-bagging.md` is `bagging`."""
    return clean(re.sub(r"^\d+[-_. ]+(?=.)", "", file.stem))
