"""What the days of study add up to: streaks, retention and a calendar."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from datetime import date
from math import ceil
from typing import NamedTuple

from studyapp.store.stats import Day

SHADES = "·▁▃▅▇"  # For a day with no reviews, and for each quarter of the days that have some.
WEEKDAYS = ("Mon", "", "Wed", "", "Fri", "", "Sun")


class Streak(NamedTuple):
    current: int
    longest: int


class Retention(NamedTuple):
    tested: int
    recalled: int

    @property
    def share(self) -> float | None:
        return self.recalled / self.tested if self.tested else None


class Calendar(NamedTuple):
    """Two columns for each week."""

    months: str  # The heading.
    weekdays: list[list[int]]  # From Monday: for each week up to today, an index into `SHADES`.


def streak(days: Iterable[Day], today: int) -> Streak:
    """A streak is not broken until a whole day has passed without a review."""
    run = longest = last = 0
    for day in (each.day for each in days if each.day <= today):
        run, last = run + 1 if day == last + 1 else 1, day
        longest = max(longest, run)
    return Streak(run if last >= today - 1 else 0, longest)


def retention(days: Iterable[Day], period: range) -> Retention:
    within = [each for each in days if each.day in period]
    return Retention(sum(each.tested for each in within), sum(each.recalled for each in within))


def calendar(days: Sequence[Day], last_day: int, weeks: int) -> Calendar:
    reviews = {each.day: each.reviews for each in days}
    ranked = sorted(reviews.values())

    def shade(day: int) -> int:
        if day not in reviews:
            return 0
        return ceil((len(SHADES) - 1) * bisect_right(ranked, reviews[day]) / len(ranked))

    first = last_day - date.fromordinal(last_day).weekday() - 7 * (weeks - 1)
    rows = [list(map(shade, range(first + weekday, last_day + 1, 7))) for weekday in range(7)]
    return Calendar(_months(range(first, last_day + 1, 7)), rows)


def _months(mondays: range) -> str:
    """Each month's name above its first Monday; January goes by its year."""
    heading = ""
    for week, monday in enumerate(map(date.fromordinal, mondays)):
        if monday.day <= 7 and week < len(mondays) - 1:
            heading = heading.ljust(2 * week) + monday.strftime("%b" if monday.month > 1 else "%Y")
    return heading
