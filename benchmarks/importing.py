"""Times importing CSV rows against Anki's library, and how time and memory grow with the file."""

import argparse
import compileall
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

STUDYAPP = [sys.executable, "-m", "studyapp"]
WORDS = [
    "tree",
    "forest",
    "sample",
    "variance",
    "bias",
    "error",
    "model",
    "split",
    "leaf",
    "vote",
    "weight",
    "round",
    "loss",
    "row",
]
ANKI = """
import sys
from anki.collection import Collection, ImportCsvRequest

collection = Collection(sys.argv[1])
if sys.argv[2:]:
    metadata = collection.get_csv_metadata(sys.argv[2], None)
    collection.import_csv(ImportCsvRequest(path=sys.argv[2], metadata=metadata))
    print(f"{collection.card_count():,} cards")
collection.close()
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:6.2f} s {self.cpu:6.2f} s CPU {self.megabytes:6.0f} MB"


def write_rows(path: Path, count: int) -> None:
    choose = random.Random(0).choices
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            (f"What is {' '.join(choose(WORDS, k=4))} {n}?", f"A {', '.join(choose(WORDS, k=7))}")
            for n in range(count)
        )


def cost(command: list[str], home: Path, must_print: str = "") -> Cost:
    environment = {**os.environ, "STUDYAPP_HOME": str(home)}
    started = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status or must_print not in printed:
        raise SystemExit(f"{command} failed: {printed}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def ours(file: Path, rows: int, times: int = 1) -> list[Cost]:
    """Each program's empty store is made before the clock starts."""
    with tempfile.TemporaryDirectory() as home:
        cost([*STUDYAPP, "decks"], Path(home))
        command = [*STUDYAPP, "import", str(file)]
        return [cost(command, Path(home), f"{rows:,} cards") for _ in range(times)]


def anki(file: Path, rows: int) -> Cost:
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-c", ANKI, str(Path(home, "collection.anki2"))]
        cost(command, Path(home))
        return cost([*command, str(file)], Path(home), f"{rows:,} cards")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    compileall.compile_dir(Path(__file__).parent.parent / "studyapp", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        file, rows = Path(folder, "cards.csv"), arguments.rows
        write_rows(file, rows)
        rounds = [(*ours(file, rows), anki(file, rows)) for _ in range(arguments.runs)]
        mine, theirs = (
            Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)
        )
        print(f"{rows:,} rows, medians of {arguments.runs} whole processes taken in turn")
        print(f"  studyapp {mine}\n  Anki     {theirs}")
        print(f"  ratio    {mine.wall / theirs.wall:6.2f}   {mine.cpu / theirs.cpu:6.2f}")
        print("Growth: a first import, and the same file again")
        for size in (rows // 10, rows, rows * 3):
            write_rows(file, size)
            first, again = ours(file, size, times=2)
            print(f"  {size:>9,} {first}   {again}")


if __name__ == "__main__":
    main()
