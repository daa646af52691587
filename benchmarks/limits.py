"""Tries inputs at and past the stated limits, under caps on memory and time. POSIX only."""

import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import zstandard

from studyapp.deck.parse import MAX_CARD_CHARACTERS
from studyapp.grading.marks import MAX_ANSWER_CHARACTERS
from studyapp.text import MAX_TEXT_BYTES

MEMORY_CAP, SECONDS_CAP = 4 * 2**30, 180
CARD = "ensembles/bagging-goal"


def attempt(name: str, expected: str, *arguments: object) -> None:
    """Runs a command in a fresh data folder, and checks what it says."""
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-m", "studyapp", *map(str, arguments)],
            env={**os.environ, "STUDYAPP_HOME": home},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=cap,
        ) as process:
            said = process.stdout.read()
            usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - started
    if expected not in said or "Traceback" in said:
        sys.exit(f"{name}: expected '{expected}', got: {said[-500:]}")
    print(f"{name:<46}{seconds:7.1f} s{usage.ru_maxrss / 1024:7.0f} MB   {expected}", flush=True)


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))


def fill(path: Path, line: str) -> int:
    """Writes numbered lines up to the limit on a file, and counts them."""
    count = MAX_TEXT_BYTES // len(line.format(10**7))
    with path.open("w") as file:
        file.writelines(map(line.format, range(count)))
    return count


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        deck, table, package = (Path(scratch, f"big.{end}") for end in ("md", "csv", "apkg"))
        words = "many words of an answer " * 10
        for path, line, command in (
            (deck, f"## Question {{0}} {{{{#q{{0}}}}}}\n{words}\n", "add"),
            (table, f"Question {{}},{words}\n", "import"),
        ):
            attempt(f"{command}: a file at the limit", f"{fill(path, line):,} cards", command, path)
            os.truncate(path, MAX_TEXT_BYTES + 1)
            attempt(f"{command}: one byte more", "larger than", command, path)

        deck.write_text(f"## Q\n{'x' * MAX_CARD_CHARACTERS}\n")
        attempt("a card past the limit", "longer than", "add", deck)
        answer = ("Bagging reduces variance. " * 1000)[:MAX_ANSWER_CHARACTERS]
        attempt("an answer at the limit", "hit", "grade", CARD, "--answer", answer, "--json")
        attempt("an answer past it", "shorten it", "grade", CARD, "--answer", answer + "x")

        with (
            zipfile.ZipFile(package, "w") as archive,
            archive.open("collection.anki21b", "w") as member,
            zstandard.ZstdCompressor().stream_writer(member) as packer,
        ):
            for _ in range(3 * 1024):
                packer.write(bytes(2**20))
        attempt("a package that unpacks to 3 GiB", "studyapp: ", "import", package)


if __name__ == "__main__":
    main()
