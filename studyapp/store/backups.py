"""Copies of the store: making them, rotating them, and going back to one."""

import os
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from studyapp.errors import StudyError
from studyapp.files import replacing
from studyapp.store import migrations
from studyapp.store.database import FILE_NAME, Database, Unreadable, explained

FOLDER = "backups"
DAILY = "daily"
DAILY_KEPT = 7
_REPLACED = "before-restore"
_STAMP = "%Y-%m-%d-%H%M%S-%f"


def list_backups(folder: Path) -> list[Path]:
    """Those in a data folder, oldest first."""
    return sorted((folder / FOLDER).glob("[0-9]*.sqlite"))


def latest_backup(folder: Path) -> Path:
    """The newest that `restore` did not itself leave behind."""
    made = [path for path in list_backups(folder) if not path.stem.endswith(_REPLACED)]
    if not made:
        raise StudyError(f"{folder / FOLDER}: there are no backups; name a backup file")
    return made[-1]


def _new_name(folder: Path, reason: str, suffix: str = ".sqlite") -> Path:
    (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    return folder / FOLDER / f"{datetime.now().strftime(_STAMP)}-{reason}{suffix}"


def back_up(database: Database, reason: str, target: Path | None = None) -> Path:
    """A consistent copy, made safely while other processes write."""
    target = target or _new_name(database.path.parent, reason)
    with replacing(target) as scratch:
        _copy(database.connection, database.path, scratch, target)
    return target


def _copy(source: sqlite3.Connection, path: Path, scratch: Path, target: Path) -> None:
    scratch.write_bytes(b"")
    try:
        # VACUUM reads every table, so a damaged store fails here and displaces no good backup.
        source.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(scratch)])
    except sqlite3.Error as error:
        failure = explained(path, error)
        raise failure if isinstance(failure, Unreadable) else explained(target, error) from error


def _daily_backups(folder: Path) -> list[Path]:
    return [path for path in list_backups(folder) if path.stem.endswith(DAILY)]


def daily_backup_is_due(folder: Path) -> bool:
    now = datetime.now()
    recent = (now - timedelta(hours=20)).strftime(_STAMP)
    return not any(
        recent < path.name < now.strftime(_STAMP) + "~" for path in _daily_backups(folder)
    )


def back_up_daily(database: Database) -> None:
    """Makes today's automatic backup, and drops the oldest. No other kind is ever dropped."""
    folder = database.path.parent
    for path in (folder / FOLDER).glob(".*.part*"):  # From a backup that was cut short.
        if not path.name.startswith(f".{datetime.now():%Y-%m-%d}"):
            path.unlink(missing_ok=True)
    newest = back_up(database, DAILY)
    older = [path for path in _daily_backups(folder) if path != newest]
    for path in older[: 1 - DAILY_KEPT]:
        path.unlink(missing_ok=True)


def restore(folder: Path, backup: Path) -> Path | None:
    """Puts a backup in the store's place. Gives where the store that it replaced was kept."""
    if not backup.is_file():
        raise StudyError(f"{backup}: no such file; 'studyapp backup --list' shows the backups")
    store = folder / FILE_NAME
    with closing(sqlite3.connect(f"{backup.resolve().as_uri()}?mode=ro", uri=True)) as source:
        _check(source, backup)
        try:
            return _overwrite(folder, source)
        except Unreadable:
            # Its files move aside as they are, but only once the new store is whole.
            kept, staged = _new_name(folder, "unreadable", ".old"), folder / ".restored.sqlite"
            with replacing(staged) as scratch:
                _copy(source, backup, scratch, store)
    for ending in ("", "-wal", "-shm"):
        if (file := folder / f"{FILE_NAME}{ending}").exists():
            file.rename(f"{kept}{ending}")
    staged.replace(store)
    return kept


def _overwrite(folder: Path, source: sqlite3.Connection) -> Path | None:
    """Through SQLite's own locks, so that an app that is open sees a whole store."""
    existed = (folder / FILE_NAME).exists()
    with closing(Database(folder)) as database:
        kept = back_up(database, _REPLACED) if existed else None
        try:
            source.backup(database.connection)
        except sqlite3.Error as error:
            raise explained(database.path, error) from error
    return kept


def _check(source: sqlite3.Connection, backup: Path) -> None:
    try:
        version = source.execute("PRAGMA user_version").fetchone()[0]
        source.execute("SELECT count(*) FROM events, decks WHERE 0")
        sound = source.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except sqlite3.Error:
        sound = False
    if not sound:
        raise StudyError(f"{backup}: not a whole studyapp backup; choose another")
    if version > migrations.VERSION:
        raise StudyError(f"{backup}: a newer studyapp made this backup; upgrade to restore it")
