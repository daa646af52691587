"""`studyapp grade`: marks one answer, or a table of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from studyapp.cli.common import json_option, print_columns, print_json
from studyapp.errors import StudyError
from studyapp.grading.marks import Marks, Verdict, check_length
from studyapp.library import Library
from studyapp.text import clean, counted

if TYPE_CHECKING:
    from studyapp.deck.model import Card
    from studyapp.grading.sheet import Entry, Sheet

_RATINGS = ("Again", "Hard", "Good", "Easy")
_MOST_WEAKNESSES = 10


@click.command("grade")
@click.argument("target", metavar="ID|FILE")
@click.option("--answer", help="The answer to mark against the card ID.")
@click.option("--seed", type=click.IntRange(0), help="The seed that a generated question had.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write marks as CSV.")
@click.option("--run-code", is_flag=True, help="Run the code in a table's answers, as you.")
@json_option
def grade_command(
    target: str,
    answer: str | None,
    seed: int | None,
    out: Path | None,
    run_code: bool,
    as_json: bool,
) -> None:
    """Mark one answer to a card, or a table of answers.

    FILE is CSV, TSV or XLSX, with the columns card,answer or question,reference,answer.
    Other columns, such as a student's name, carry through to --out.
    """
    if answer is None and seed is not None:
        raise click.UsageError("--seed goes with --answer; a table gives seeds in a 'seed' column.")
    if answer is not None and out:
        raise click.UsageError("--out is for a table, and does not go with --answer.")
    with Library.open() as library:
        if answer is None:
            _grade_table(library, Path(target), out, run_code, as_json)
        else:
            _grade_one(library, target, answer, "" if seed is None else str(seed), as_json)


def _grade_one(library: Library, card_id: str, answer: str, seed: str, as_json: bool) -> None:
    from studyapp.grading.sheet import Entry, find_card

    check_length(answer)
    card = find_card(library, card_id)
    # Code given on the command line is the user's own.
    (marks,) = _mark(library, [Entry(0, [], card, clean(answer), "", seed)], run_code=True)
    if as_json:
        print_json([marks.to_json()])
    else:
        _print_marks(card, marks)


def _grade_table(
    library: Library, path: Path, out: Path | None, run_code: bool, as_json: bool
) -> None:
    from studyapp.exchange.table import csv_bytes
    from studyapp.files import write_atomically
    from studyapp.grading.sheet import marked_rows, read_sheet

    if not path.exists():
        raise StudyError(f"{path}: no such file; to mark an answer to a card, add --answer TEXT")
    if out and out.suffix.lower() != ".csv":
        raise click.UsageError("--out writes CSV; end its name with .csv.")
    if out and out.exists() and out.samefile(path):
        raise StudyError(f"{out}: this is the table of answers; give --out another name")
    sheet = read_sheet(path, library)
    if not sheet.entries:
        raise StudyError(f"{path}: no answers under the header; add a row for each")
    marks = list(_mark(library, sheet.entries, run_code=run_code))
    if out:
        write_atomically(out, csv_bytes(marked_rows(sheet, marks)))
    if as_json:
        print_json([each.to_json() for each in marks])
        return
    _print_summary(sheet, marks)
    if not run_code and any(entry.card.kind == "code" and entry.answer for entry in sheet.entries):
        click.echo("\nCode was not run. Read it, then add --run-code.")
    click.echo(
        f"\nMarks are in {clean(str(out))}" if out else "\nFor every mark, add --out FILE.csv"
    )


def _mark(library: Library, entries: Sequence["Entry"], *, run_code: bool) -> Iterator[Marks]:
    from studyapp.grading.jobs import marker_for
    from studyapp.grading.marker import Marker
    from studyapp.quiz.rows import RowMarker

    marker = cache(lambda deck: marker_for(library, deck) if deck else Marker())
    with RowMarker(library, run_code=run_code) as rows:
        for _, _, card, answer, kind, seed in entries:
            marks = rows.mark(card, answer, kind, seed) if card.deck else None
            yield marks or marker(card.deck).mark(card, answer)


def _print_marks(card: "Card", marks: Marks) -> None:
    from studyapp.display.markdown import plain
    from studyapp.grading.sheet import one_line

    rating = _RATINGS[marks.rating - 1]
    click.echo(f"{marks.verdict.capitalize()}, {marks.score:.0%}. Suggested rating: {rating}\n")
    for point in marks.points:
        click.echo(f"{point.status:<11}{one_line(point.text)}{' (extra)' * point.extra}")
        if point.evidence:
            click.echo(f"{'':<11}“{' '.join(point.evidence.split())}”")
        if point.solver:
            name = point.solver.partition("/")[0]
            click.echo(f"{'':<11}See for yourself: studyapp solve {card.deck}:{name}")
    if card.answer:
        click.echo(f"\nModel answer:\n{plain(card.answer)}")


def _print_summary(sheet: "Sheet", marks: Sequence[Marks]) -> None:
    from studyapp.grading.sheet import weaknesses

    verdicts = Counter(each.verdict for each in marks)
    tally = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in get_args(Verdict))
    mean = sum(each.score for each in marks) / len(marks)
    click.echo(f"{counted(len(marks), 'answer')}: {tally}. Mean score {mean:.0%}.")
    if weakest := weaknesses(sheet, marks)[:_MOST_WEAKNESSES]:
        click.echo("\nPoints most often missed:")
        rows = [(w.missed, w.backwards, w.answers, w.card[:40], w.point) for w in weakest]
        print_columns([("Missed", "Backwards", "Answers", "Card", "Point"), *rows])
    unsure = [
        e.line for e, each in zip(sheet.entries, marks, strict=True) if each.verdict == "unsure"
    ]
    if unsure:
        lines = ", ".join(map(str, unsure[:20])) + ", …" * (len(unsure) > 20)
        click.echo(f"\nMark the unsure answers yourself. Their lines: {lines}")
