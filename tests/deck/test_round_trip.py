"""Seeded properties of the reader and the writer, over text that looks like deck syntax."""

import random
from textwrap import dedent

import pytest

from studyapp.deck.cards import cards_of
from studyapp.deck.model import KINDS, Choice, Details, KeyPoint, Note, Value
from studyapp.deck.parse import parse_topic
from studyapp.deck.write import write_topic

WORDS = ["a", "é漢", " ", "  ", "\t", "\\", "`", "$", "$$", "\\[", "\\]", "{#id}", "::", "|", "→"]
LINES = ["## q", "##", "### Answer", "### Choices", "### Key points", "```", "```py", "~~~", "---"]
LABELS = [
    "Solver: s",
    "Tags: t",
    "Kind: essay",
    "Value: 1",
    "also: a",
    "not: n",
    "why: w",
    "extra:",
]
ITEMS = ["- ", "1. ", "- [x] ", "[ ] ", " -> ", "->", "    "]
CLOZES = ["{{c1::x}}", "{{c2::", "}}", "{"]


def awkward(rng, pieces, most):
    chosen = rng.choices(pieces, k=rng.randint(1, most))
    return "".join(piece + rng.choice(["", "", "\n", "\n", "\n\n"]) for piece in chosen)


def text(rng, clozes=CLOZES):
    return awkward(rng, WORDS + LINES + LABELS + ITEMS + clozes, 6).strip() or "a"


def item(rng):
    """A list's indentation is Markdown's, so an item has no margin of its own."""
    first, newline, rest = text(rng).partition("\n")
    return first + newline + dedent(rest)


def items(rng, least=0):
    return tuple(item(rng) for _ in range(rng.randint(least, 2)))


def any_note(rng, kind):
    question = text(rng, []) + " {{c3::z}}" if kind == "cloze" else text(rng)
    details = Details(
        points=tuple(KeyPoint(t, items(rng), items(rng), rng.random() < 0.3) for t in items(rng))
    )
    match kind:
        case "choice":
            choices = Choice(item(rng), True, item(rng)), Choice(item(rng), rng.random() < 0.5)
            details = details._replace(choices=choices)
        case "match":
            details = details._replace(pairs=(items(rng, 2), items(rng, 2)))
        case "order":
            details = details._replace(order=items(rng, 2))
        case "number" if rng.random() < 0.7:
            value = Value(rng.gauss(0, 1) * 10 ** rng.randint(-30, 30), rng.choice([0, 1e-7]))
            details = details._replace(value=value)
        case "number":
            details = details._replace(problem="s/p")
        case "code":
            details = details._replace(exercise="s/e")
    answer, note_id = rng.choice(["", text(rng), text(rng)]), rng.choice(["", "an-id"])
    tags, solvers = rng.choice([(), ("a b", "c::d")]), rng.choice([(), ("s/c", "t")])
    return Note(note_id, question, answer, kind, tags, solvers, details)


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_written_reads_back_the_same(kind):
    for seed in range(150):
        rng = random.Random(f"{kind} {seed}")
        notes = [any_note(rng, kind), any_note(rng, "recall")]
        title, intro = text(rng) if seed % 10 == 0 else "", rng.choice(["", text(rng)])
        written = write_topic(notes, title=title, intro=intro)
        topic = parse_topic(written, "topic.md")
        assert topic.findings == [], written
        assert [note._replace(line=0) for note in topic.notes] == notes, written
        assert (topic.front_matter.get("title", ""), topic.intro) == (title, intro)


def test_indented_code_survives_writing():
    note = Note("a", "    if a:\n        b", "    c\n    d", line=1)
    assert parse_topic(write_topic([note]), "topic.md").notes == [note]


def test_any_text_gives_notes_or_located_findings():
    pieces = WORDS + LINES + LABELS + ITEMS + CLOZES + ["\n## q\n"] * 4 + ["### Pairs", "### Order"]
    notes = findings = 0
    for seed in range(3000):
        source = awkward(random.Random(seed), pieces, 25)
        topic = parse_topic(source, "topic.md")
        lines = source.split("\n")
        for note in topic.notes:
            assert lines[note.line - 1].lstrip().startswith("##"), source
            assert cards_of(note, "deck", "topic", "topic.md"), source
        for finding in topic.findings:
            assert finding.line == 1 or lines[finding.line - 1].strip(), source
            assert "; " in finding.message
        notes, findings = notes + len(topic.notes), findings + len(topic.findings)
    assert min(notes, findings) > 500
