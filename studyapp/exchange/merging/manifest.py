"""Where an imported deck lives, and its record of what was last imported."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import zstandard

from studyapp.deck.layout import SUFFIXES
from studyapp.errors import StudyError

_MAX_BYTES = 2**31


class Place(NamedTuple):
    path: Path  # The deck: a folder, or one Markdown file.

    @property
    def is_file(self) -> bool:
        return self.path.suffix.lower() in SUFFIXES and not self.path.is_dir()

    @property
    def folder(self) -> Path:
        return self.path.parent if self.is_file else self.path

    @property
    def manifest(self) -> Path:
        return self._hidden("imported")

    @property
    def staging(self) -> Path:
        return self._hidden("importing")

    def _hidden(self, name: str) -> Path:
        return self.folder / (f".{self.path.name}.{name}" if self.is_file else f".{name}")


class Imported(NamedTuple):
    """A note as the import wrote it. If the deck now differs, the user has edited it."""

    source: int
    topic: str
    text: str
    gone: bool = False  # It has left its source, and is remembered in case it returns.


@dataclass
class Manifest:
    sources: list[str] = field(default_factory=list)  # Names of the files imported.
    topics: dict[str, str] = field(default_factory=dict)  # By the name of a file that we made.
    notes: dict[str, Imported] = field(default_factory=dict)
    media: dict[str, int] = field(default_factory=dict)  # Checksums.
    suspended: list[str] = field(default_factory=list)

    def packed(self) -> bytes:
        data = json.dumps(vars(self), check_circular=False).encode()
        return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(data)


def read_manifest(place: Place) -> Manifest | None:
    if not place.manifest.is_file():
        return None
    data = place.manifest.read_bytes()
    try:
        if not 0 < zstandard.frame_content_size(data) < _MAX_BYTES:
            raise ValueError("not a size that we write")
        manifest = Manifest(**json.loads(zstandard.decompress(data)))
        manifest.notes = {key: Imported._make(each) for key, each in manifest.notes.items()}
    except (zstandard.ZstdError, ValueError, TypeError, AttributeError) as error:
        raise StudyError(
            f"{place.manifest}: damaged, so your edits cannot be told from imported text;"
            " put back a copy, or import under another name with --deck"
        ) from error
    return manifest
