"""Which files make up a deck. Every start asks, so this imports no parser."""

import re
from pathlib import Path

from studyapp.text import clean

SETTINGS_FILE = "deck.toml"
SOLVERS_FOLDER = "solvers"
SUFFIXES = (".md", ".markdown")
MISNAMED = "the name is not valid Unicode; rename it"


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
        and not file.is_dir()
    )
    return sorted(files, key=lambda file: (re.sub(r"\d+", _padded, file.name.lower()), file.name))


def settings_file(path: Path) -> Path:
    """A folder's `deck.toml`, or the lone file whose front matter does its job."""
    return path / SETTINGS_FILE if path.is_dir() else path


def is_misnamed(path: Path | str) -> bool:
    """Whether the name holds bytes that are not text, as one from an old zip file may."""
    return bool(re.search("[\ud800-\udfff]", str(path)))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(12)


def topic_name(file: Path) -> str:
    """`05-bagging.md` is `bagging`."""
    return clean(re.sub(r"^\d+[-_. ]+(?=.)", "", file.stem))
