"""Numbered steps that build the schema: the `.sql` files of this folder, in order.

A released step is never edited. `PRAGMA user_version` holds the number of the last one applied.
"""

import sqlite3
from functools import partial
from pathlib import Path
from typing import Any

STEPS = sorted(path for path in Path(__file__).parent.iterdir() if path.suffix == ".sql")
VERSION = int(STEPS[-1].name[:3])


def migrate(connection: sqlite3.Connection) -> None:
    """Applies the missing steps, inside the caller's transaction."""
    import sqlite_utils  # Deferred: it loads NumPy, which costs as much as Textual.

    migrations = sqlite_utils.Migrations("studyapp")
    for step in STEPS:
        migrations(name=step.stem)(partial(_run, step))  # type: ignore[type-var]
    migrations.apply(sqlite_utils.Database(connection, execute_plugins=False))
    connection.execute(f"PRAGMA user_version = {VERSION}")


def _run(step: Path, database: Any) -> None:
    database.executescript(step.read_text(encoding="utf-8"))
