"""Imports run one way, and nothing heavy loads before it is needed."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCES = sorted((ROOT / "studyapp").rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def packages_importing(module):
    return {
        path.relative_to(ROOT / "studyapp").parts[0]
        for path in SOURCES
        if any(f"{name}.".startswith(f"{module}.") for name in imports(path))
    }


@pytest.mark.parametrize(
    ("module", "allowed"),
    [
        ("textual", {"ui"}),
        ("studyapp.ui", {"ui", "cli"}),
        ("studyapp.cli", {"cli", "__main__.py"}),
        ("sqlite3", {"store", "exchange"}),  # Anki's files are SQLite too.
        ("fsrs_rs_python", {"schedule"}),
    ],
)
def test_who_may_import(module, allowed):
    assert packages_importing(module) <= allowed


@pytest.mark.parametrize("module", ["studyapp.store", "studyapp.library"])
def test_decks_and_scheduling_know_nothing_of_storage(module):
    assert packages_importing(module).isdisjoint({"deck", "schedule", "display", "charts"})


def test_only_the_store_queries_the_store():
    pattern = re.compile(r"\b(FROM|INTO|UPDATE) (events|decks|files|meta)\b")
    found = {path.parent.name for path in SOURCES if pattern.search(path.read_text("utf-8"))}
    assert found <= {"store", "anki"}


def test_solvers_use_only_the_public_api():
    used = {name for path in (ROOT / "solvers").glob("*.py") for name in imports(path)}
    assert {name.rpartition(".")[0] for name in used if name.startswith("studyapp")} <= {
        "studyapp.lab",
        "studyapp.lab.knobs",
        "studyapp.lab.pictures",
    }


def test_listing_due_cards_loads_nothing_heavy(run):
    run("decks")
    command = [sys.executable, "-X", "importtime", "-m", "studyapp", "cards", "--due", "--json"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "studyapp.library" in loaded
    assert not re.search(r"\| +(numpy|textual|rich|sklearn|sqlite_utils|bs4|yaml)$", loaded, re.M)
