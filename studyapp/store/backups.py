"""Copies of the store: making them, rotating them, and going back to one."""

import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from studyapp.errors import StudyError
from studyapp.files import replacing
from studyapp.store import migrations
from studyapp.store.database import FILE_NAME, Database, explained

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
        # VACUUM reads every table, so a damaged store fails here and displaces no good backup.
        database.rows("VACUUM INTO ?", [str(scratch)])
    return target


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
        kept = _keep_current(folder) if store.exists() else None
        # Through SQLite's own locks, so that an app that is open sees a whole store.
        with closing(Database(folder)) as database:
            try:
                source.backup(database.connection)
            except sqlite3.Error as error:
                raise explained(store, error) from error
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


def _keep_current(folder: Path) -> Path:
    try:
        with closing(Database(folder)) as database:
            return back_up(database, _REPLACED)
    except StudyError:
        # It cannot be copied, so its files move aside as they are.
        kept = _new_name(folder, "unreadable", ".old")
        for ending in ("", "-wal", "-shm"):
            if (file := folder / f"{FILE_NAME}{ending}").exists():
                file.rename(f"{kept}{ending}")
        return kept
