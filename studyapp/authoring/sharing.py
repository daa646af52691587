"""Decks that come from a git repository."""

import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

from studyapp.deck.folder import deck_name
from studyapp.deck.model import Deck
from studyapp.errors import StudyError
from studyapp.library import Library
from studyapp.library.decks import CLONES

_TAKEN = "refs/studyapp/taken"  # The last of the author's commits that the clone was at.
_URL = re.compile(r"(?:https?|ssh|git|file)://|[\w.-]+@[\w.-]+:")
_PASSWORD = re.compile(r"(?<=://)[^/@\s]+@")


def is_git_url(source: str) -> bool:
    is_bare_repository = all(Path(source, part).exists() for part in ("HEAD", "objects", "refs"))
    return bool(_URL.match(source)) or is_bare_repository


def add_from_git(library: Library, url: str, *, may_prompt: bool) -> Deck:
    url = url if _URL.match(url) else str(Path(url).resolve())
    name = deck_name(re.split(r"[/\\:]", url.rstrip("/"))[-1].removesuffix(".git")).strip(".")
    parent = library.folder / CLONES / hashlib.sha256(os.fsencode(url)).hexdigest()[:12]
    folder = parent / (name or "deck")
    if folder.exists():
        return library.decks.add(folder, may_be_renamed=True)
    shutil.rmtree(parent, ignore_errors=True)  # What a clone that was killed has left.
    try:
        # A symbolic link in the repository could make any of the user's files look like a topic.
        clone = ["clone", "--quiet", "--config", "core.symlinks=false", "--", url]
        _git([*clone, str(parent / ".incoming")], url, "check the address", may_prompt)
        (parent / ".incoming").rename(folder)
        return library.decks.add(folder, may_be_renamed=True)
    except BaseException:
        shutil.rmtree(parent, ignore_errors=True)
        raise


def update(library: Library, deck: Deck, *, may_prompt: bool) -> bool:
    """Pulls the newest version, and says whether there was one. Local edits are never lost."""
    # Git is run only in our own clones: a stranger's `.git` folder can hold code.
    if not library.decks.is_clone(deck):
        raise StudyError(
            f"{deck.name} was not added from a git URL; edits in {deck.path} show by themselves"
        )

    def git(*arguments: str, remedy: str = f"see 'git status' in {deck.path}") -> str:
        return _git(["-C", str(deck.path), *arguments], deck.name, remedy, may_prompt).strip()

    before = git("rev-parse", "HEAD")
    if before == git("rev-parse", "@{upstream}"):
        git("update-ref", _TAKEN, "HEAD")
    git("fetch", "--quiet", "--no-recurse-submodules", remedy="check the connection")
    if git("rev-list", "-1", "--ignore-missing", "HEAD", "--not", "@{upstream}", _TAKEN):
        raise StudyError(f"{deck.name}: it has commits of yours; merge in {deck.path} with git")
    # Not a pull, which fails once the author has amended a commit. Uncommitted edits are kept.
    git("reset", "--quiet", "--keep", "@{upstream}", remedy=f"undo your edits in {deck.path}")
    library.decks.sync()
    return git("rev-parse", "HEAD") != before


def _git(arguments: list[str], place: str, remedy: str, may_prompt: bool) -> str:
    environment = os.environ if may_prompt else {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    try:
        result = subprocess.run(
            ["git", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=environment,
        )
    except FileNotFoundError as error:
        raise StudyError("git is not installed; install it, or add a downloaded folder") from error
    if result.returncode:
        cause = re.search(r"(?:fatal|error): (.*)", result.stderr)
        message = f"{place}: {cause[1].rstrip('.:') if cause else 'git failed'}; {remedy}"
        raise StudyError(_PASSWORD.sub("", message))
    return result.stdout
