import pytest

from studyapp.deck.cards import cards_of
from studyapp.deck.model import Choice, KeyPoint, Value
from studyapp.deck.parse import MAX_CARD_CHARACTERS, parse_topic

GOOD = "## Good? {#good}\n\nYes.\n"


def parsed(text):
    topic = parse_topic(text, "topic.md")
    assert topic.findings == []
    return topic


def note(text):
    [only] = parsed(text).notes
    return only


def faces(text):
    return [(card.question, card.answer) for card in cards_of(note(text), "d", "t", "t.md")]


def test_a_recall_card_with_all_its_parts():
    topic = parsed(
        "---\nTitle: No\n---\n\nIntro.\n\n## Why? {#why}\n\nBecause.\n\n"
        "Solver: a/b, deck:c\nTags: x, y z\ntag: x\n\n"
        "### Key points\n- One\n  wrapped\n  - also: uno\n  - not: two\n- extra: More\n"
    )
    [card] = topic.notes
    assert (topic.front_matter, topic.intro) == ({"title": "No"}, "Intro.")
    assert card[:6] == ("why", "Why?", "Because.", "recall", ("x", "y z"), ("a/b", "deck:c"))
    assert card.line == 7
    assert card.details.points == (
        KeyPoint("One\nwrapped", ("uno",), ("two",)),
        KeyPoint("More", extra=True),
    )


@pytest.mark.parametrize(
    ("body", "kind", "part", "expected"),
    [
        ("Kind: Essay\n### Key points\n* a", "essay", "points", (KeyPoint("a"),)),
        (
            "### Choices\n- [X] a\n  - why: so\n- [ ] b",
            "choice",
            "choices",
            (Choice("a", True, "so"), Choice("b", False)),
        ),
        ("### Pairs\n- `a->b` -> c\n- d→e", "match", "pairs", (("`a->b`", "c"), ("d", "e"))),
        ("### Order\n1. a\n1) b", "order", "order", ("a", "b")),
        ("### Order\n  1. a\n  2. b", "order", "order", ("a", "b")),
        ("### Order\n1. a\n2. b\n\n---\n", "order", "order", ("a", "b")),
        ("Value: 0.368 ± 0.005", "number", "value", Value(0.368, 0.005)),
        ("Value: −1e3 +/- 2", "number", "value", Value(-1000, 2)),
        ("Value: 0", "number", "value", Value(0)),
        ("Value: 7.1% ± 0.7%", "number", "value", Value(0.071, 0.007)),
        ("Value: 200 +- 5%", "number", "value", Value(200, 10)),
        ("Problem: s/p", "number", "problem", "s/p"),
        ("Exercise: s/e", "code", "exercise", "s/e"),
    ],
)
def test_each_kind(body, kind, part, expected):
    card = note(f"## Q\n{body}\n")
    assert (card.kind, getattr(card.details, part)) == (kind, expected)


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("## Q\nmore\n\n### Answer\nA", "Q\nmore", "A"),
        ("## Q\n\\Solver: x\n\\## y\n\\alpha", "Q", "Solver: x\n## y\n\\alpha"),
        ("## Q\n### Notes\nA", "Q", "### Notes\nA"),
        ("## Q\n\n    if a:\n        b", "Q", "    if a:\n        b"),
        ("## Q\n  - a\n  - b", "Q", "- a\n- b"),
        ("## Q\nA\n\n---\n\nB\n\n---\n\n", "Q", "A\n\n---\n\nB"),
        ("## Is {a} a set {}\nA", "Is {a} a set {}", "A"),
    ],
)
def test_question_and_answer(text, question, answer):
    assert note(text)[1:3] == (question, answer)


@pytest.mark.parametrize(
    "code",
    [
        "`## x`, `Solver: y`, `a::b` and `{{c1::z}}`",
        "```\n## x\nSolver: y\na::b\n{{c1::z}}\n### Choices\n```",
        "~~~python\n## x\n```\nSolver: y\n~~~",
        "````md\n```\n## x\n```\n````",
        "```\n\\## x\n```",
    ],
)
def test_no_card_or_field_comes_of_code(code):
    card = note(f"## Q\n\n{code}\n")
    assert (card.kind, card.answer, card.solvers) == ("recall", code, ())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "## Orderings: {{c1::$n!$}}; mean: $E[X]$",
            [("Orderings: […]; mean: $E[X]$", "$n!$")],
        ),
        (
            "## {{c1::Bagging}} lowers {{c2::variance::what}}.",
            [("[…] lowers variance.", "Bagging"), ("Bagging lowers [what].", "variance")],
        ),
        ("## {{c1::a}} and {{c1::b}}\nA note.", [("[…] and […]", "a, b")]),
        ("## {{c1::a {{c2::b}}}}", [("[…]", "a b"), ("a […]", "b")]),
        ("## $y={{c1::x^{2}}}$", [(r"$y=\text{[…]}$", "$x^{2}$")]),
        ("## $y${{c1::x}}", [("$y$[…]", "x")]),
        ("## {{c1::`std::sort`}}", [("[…]", "`std::sort`")]),
        ("## Title\n\nIt is {{c1::a}}.", [("Title\n\nIt is […].", "a")]),
        ("## Fill\n```\nf({{c1::x}})\n```\nKind: cloze", [("Fill\n```\nf([…])\n```", "x")]),
    ],
)
def test_clozes(text, expected):
    assert faces(text) == expected


def test_each_cloze_number_has_an_id_of_its_own():
    cards = cards_of(note("## {{c1::Bagging}} lowers {{c2::variance}}. {#b}"), "d", "t", "t.md")
    assert [card.id for card in cards] == ["d/b:1", "d/b:2"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("## Q", 1, "no answer"),
        ("##\nA", 1, "no question"),
        ("## Q {#a b}\nA", 1, "not an id"),
        ("## Q\nA\n```python\nx", 3, "never closed"),
        ("## Q\nA\nKind: riddle", 3, "not a kind"),
        ("## Q\nKind: essay\nKind: essay", 3, "a second 'Kind:'"),
        ("## Q\n### Answer\nA\n### Answer\nB", 4, "a second '### Answer'"),
        ("## Q\nKind: match", 1, "needs '### Pairs'"),
        ("## Q\nKind: essay\nValue: 1", 1, "competing essay and number"),
        ("## Q\nValue: 1\nExercise: a/b", 1, "competing number and code"),
        ("## Q\nA\nSolver: two words", 3, "not a solver"),
        ("## Q\nProblem: it overfits", 2, "not a generator"),
        ("## Q\nValue: 1,5", 2, "not a value"),
        ("## Q\nValue: 1e999", 2, "not a value"),
        ("## Q\nKind: cloze", 1, "needs a deletion"),
        ("## {{c1::a", 1, "never closed"),
        ("## {{c1:: }}", 1, "hides nothing"),
        pytest.param("## " + "{{c1::a}}" * 501, 1, "more than 500", id="many deletions"),
        pytest.param("## Q\n" + "a" * MAX_CARD_CHARACTERS, 1, "longer than", id="long card"),
        ("## Q\n### Choices\n- [x] a", 2, "fewer than two"),
        ("## Q\n### Choices\n- [ ] a\n- [ ] b", 2, "no choice is right"),
        ("## Q\n### Choices\n- [x] a\n- b", 4, "not a choice"),
        ("## Q\n### Choices\nTags: t\n- [x] a\n- b", 5, "not a choice"),
        ("## Q\n### Pairs\n- a -> b\n- `c -> d`", 4, "not a pair"),
        ("## Q\n### Pairs\n- a -> b", 2, "fewer than two"),
        ("## Q\n### Order\n1. a", 2, "fewer than two"),
        ("## Q\n### Order\n1. a\n2.", 4, "empty list item"),
        ("## Q\n### Key points\n- extra:", 3, "empty key point"),
        ("## Q\n### Key points\n- a\n\nstray", 5, "outside the list"),
    ],
)
def test_a_broken_card_is_located_and_the_others_are_kept(text, line, cause):
    topic = parse_topic(f"---\ntitle: T\n---\n{GOOD}{text}\n\n## Last\nA\n", "topic.md")
    [finding] = topic.findings
    assert finding[:3] == ("topic.md", 6 + line, "error")
    assert cause in finding.message
    assert [card.question for card in topic.notes] == ["Good?", "Last"]


@pytest.mark.parametrize("language", ["", "python"])
def test_a_later_code_block_does_not_close_an_unclosed_one(language):
    topic = parse_topic(f"## A\n```\nx\n\n## B\n\n```{language}\ny\n```\n", "topic.md")
    assert [finding.line for finding in topic.findings] == [2]
    assert [card.question for card in topic.notes] == ["B"]


@pytest.mark.parametrize(
    ("top", "line", "cause"),
    [
        ("---\ntitle: a: b\n---", 1, "key: value"),
        ('---\ntitle: "\\U99999999"\n---', 1, "key: value"),
        ("---\na: &a [x, x]\ntitle: [*a, *a]\n---", 1, "alias"),
        pytest.param("---\na: " + "b" * 100_000 + "\n---", 1, "longer than", id="long"),
        ("Intro\n```", 2, "never closed"),
        pytest.param("~~~a\n" * 20_000, 1, "never closed", id="many fences"),
    ],
)
def test_a_fault_above_the_cards_costs_no_card(top, line, cause):
    topic = parse_topic(f"{top}\n{GOOD}", "topic.md")
    [finding] = topic.findings
    assert (finding.line, len(topic.notes)) == (line, 1)
    assert cause in finding.message


def test_front_matter_cannot_spell_an_escape_code():
    assert parsed('---\ntitle: "a\\e[2Jb"\n---\n').front_matter == {"title": "a[2Jb"}


@pytest.mark.parametrize(
    "text",
    [
        "## Q {#q}\n### Choices\n- [x] a\n- [ ] b\n### Key points\n- c\n  - also: d",
        "## Q\nKind: number\nValue: 1 ± 2 %",
    ],
)
def test_no_break_spaces_read_as_spaces(text):
    assert note(text.replace(" ", "\xa0")) == note(text)


def test_an_id_is_the_same_however_its_accents_are_stored():
    assert note("## Q {#cafe\u0301}\nA").id == "caf\xe9"
