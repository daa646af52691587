import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a data folder of its own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("STUDYAPP_HOME", str(folder))
    return folder


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs `studyapp ARGS` in this process, and gives its status and output."""
    from studyapp.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["studyapp", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        return subprocess.CompletedProcess(arguments, stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def shell():
    """Runs `studyapp ARGS` in a process of its own, which is slower than `run`."""

    def shell(*arguments, stdin=""):
        command = [sys.executable, "-m", "studyapp", *map(str, arguments)]
        environment = {**os.environ, "PYTHONUTF8": "1"}
        return subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", env=environment
        )

    return shell


@pytest.fixture
def library():
    from studyapp.library import Library

    with Library.open() as opened:
        yield opened


@pytest.fixture
def make_deck(tmp_path):
    """Writes a deck folder from {file name: text}, or rewrites some of its files."""

    def make_deck(files, name="course"):
        for file, text in files.items():
            path = tmp_path / name / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return tmp_path / name

    return make_deck
