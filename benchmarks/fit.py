"""Fits the memory model to a real review log: card_id, review_rating, review_time."""

import csv
import sys
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from studyapp.schedule.clock import Clock
from studyapp.schedule.fitting import fit
from studyapp.schedule.memory import MemoryModel
from studyapp.schedule.state import Event


def main() -> None:
    logs = defaultdict(list)
    with Path(sys.argv[1]).open(newline="") as file:
        for row in sorted(csv.DictReader(file), key=lambda row: row["review_time"]):
            moment = Clock().moment(
                int(datetime.fromisoformat(row["review_time"]).timestamp() * 1e3)
            )
            logs[row["card_id"]].append(Event("review", *moment, int(row["review_rating"])))
    started = time.perf_counter()
    result = fit(MemoryModel(), logs.values())
    if result is None:
        sys.exit("Too few reviews to fit.")
    print(
        f"Log loss on the latest fifth: {result.loss_before:.4f} by default,"
        f" {result.loss_after:.4f} fitted ({'adopted' if result.is_better else 'not adopted'}),"
        f" in {time.perf_counter() - started:.1f} s"
    )


if __name__ == "__main__":
    main()
