import base64

import pytest

from studyapp.deck.model import Choice, KeyPoint, Value
from studyapp.display.markdown import plain
from studyapp.exchange.from_html import from_html


def test_code_makes_no_card_or_field(bring, cards):
    code = "```\n## x\nSolver: y\n\na::b\nQ: no\n```"
    bring("n.md", f"Q: What is `a::b`?\nA:\n{code}\n\n---\n\nSee `std::vector`.\n")
    [card] = cards("n")
    assert (card["question"], card["answer"], card["solvers"]) == ("What is `a::b`?", code, [])


def test_an_unclosed_fence_is_reported_and_hides_no_card(convert):
    converted = convert("n.md", "Q: a\nA: b\n```\ncode\n\nQ: c\nA: d\n")
    assert converted.sides[1] == ("c", "d")
    assert converted.warnings[0].where.endswith("n.md:3")


def test_brackets_in_maths_stay_visible(bring, sides):
    bring("n.md", "C: Orderings: [$n!$]; mean: $E[X]$\n")
    assert sides("n") == [("Orderings: […]; mean: $E[X]$", "$n!$")]


def test_each_deletion_has_its_own_history_through_edits(bring, cards, run):
    bring("n.md", "C: [Bagging] lowers [variance].\n")
    run("rate", cards("n")[1]["id"] + "=good")
    assert [(c["answer"], c["reviews"]) for c in cards("n")] == [("Bagging", 0), ("variance", 1)]
    bring("n.md", "C: [Bagging] [lowers] [variance].\n")
    assert {c["answer"]: c["reviews"] for c in cards("n")} == {
        "Bagging": 0,
        "lowers": 0,
        "variance": 1,
    }


def test_obsidian(convert, tmp_path):
    (tmp_path / "p.png").write_bytes(b"png")
    text = "#flashcards/ml\n# Title\na::b\nc:::d\n\ne\n?\nf ![[p.png]]\n\nA ==big== one\n\nProse\n"
    converted = convert("n.md", text)
    assert converted.sides == [
        *[("a", "b"), ("c", "d"), ("d", "c")],
        *[("e", "f ![](media/p.png)"), ("A {{c1::big}} one", "")],
    ]
    assert (converted.notes[0].tags, list(converted.media)) == (("ml",), ["p.png"])
    assert "2 in all" in converted.warnings[0].why


def test_markers_inside_an_answer(convert):
    converted = convert("n.md", "Q: a\nA: x::y\nc: light\n\n# Next\n\nQ: b\n\nC: none\n\np::q\n")
    assert converted.sides == [("a", "x::y\nc: light"), ("p", "q")]
    assert [notice.where[-2:] for notice in converted.skipped] == [":7", ":9"]


def test_a_folder_of_notes_has_a_topic_for_each_file(bring, cards, make_deck):
    make_deck({"one.md": "Q: a\nA: b", "two.md": "c::d"}, "notes")
    bring("notes")
    assert [card["topic"] for card in cards("notes")] == ["one", "two"]


def test_aiken(convert):
    text = "E. coli is?\nA. A germ\nb) A fish\nanswer: a\n\nTwo?\nA) x\nB) y\nANSWER: C\nLast\nA) z"
    converted = convert("q.txt", text)
    [note] = converted.notes
    assert note.question == "E. coli is?"
    assert note.details.choices == (Choice("A germ", True), Choice("A fish", False))
    assert [notice.where.rpartition(":")[2] for notice in converted.skipped] == ["9", "10"]


GIFT = r"""
$CATEGORY: $course$/top/ML/Trees
// [id:first] [tag:easy]
::T::Is 1\=1 \{really\}? {=yes#Well done ~no#Look again ####Always.}

Pi? {#3.141..3.142}

$CATEGORY: ML/Forests

Trees vote.{T#They do.#Right.}

Two is {=two =2} in words.

Pick {~%50%a ~%50%b ~%-100%c}

[html]<p>Match <b>these</b></p>{=a -> 1 =b -> 2 = -> 3}

Discuss.{}

Broken {=a

Nothing right {~a ~b}
"""


def test_gift(convert):
    converted = convert("q.txt", GIFT)
    choice, number, truth, short, several, match, essay = converted.notes
    assert (converted.title, list(converted.topics)) == ("ML", ["Trees", "Forests"])
    assert choice[:5] == ("first", "Is 1=1 {really}?", "Always.", "choice", ("easy",))
    assert choice.details.choices == (("yes", True, "Well done"), ("no", False, "Look again"))
    assert number.details.value == Value(3.1415, 0.0005)
    assert truth.details.choices == (("True", True, "Right."), ("False", False, "They do."))
    assert (short.question, short.details.points) == (
        "Two is […] in words.",
        (KeyPoint("two", ("2",)),),
    )
    assert [each.right for each in several.details.choices] == [True, True, False]
    assert (match.question, match.details.pairs) == ("Match **these**", (("a", "1"), ("b", "2")))
    assert essay.kind == "essay"
    assert [notice.where[-3:] for notice in converted.skipped] == [":20", ":22"]
    assert "'3'" in converted.warnings[0].why


def question(kind, text, rest=""):
    stem = f'<questiontext format="html"><text><![CDATA[{text}]]></text></questiontext>'
    return f'<question type="{kind}">{stem}{rest}</question>'


def answer(text, fraction=100, rest=""):
    return f'<answer fraction="{fraction}"><text>{text}</text>{rest}</answer>'


def test_moodle_xml(convert):
    values = (
        "<dataset_definitions><dataset_definition><name><text>a</text></name><dataset_items>"
        "<dataset_item><value>3</value></dataset_item></dataset_items></dataset_definition>"
        "</dataset_definitions>"
    )
    why = "<feedback><text>No.</text></feedback>"
    questions = [
        question("truefalse", "So?", answer("false") + answer("true", 0, why)),
        question("numerical", "g?", answer(9.8, rest="<tolerance>0.1</tolerance>")),
        question(
            "calculated",
            "{a} squared?",
            answer("pow({a},2)", rest="<tolerance>.1</tolerance>") + values,
        ),
        question("cloze", "<p>{1:SA:=Paris~Rome} has {1:NM:=20:1}</p>"),
        question("ordering", "Sort", answer("a") + answer("b")),
        question("calculated", "Run", answer("__import__('os')") + values),
        question("ddmarker", "Drag"),
    ]
    converted = convert("q.xml", f"<quiz>{''.join(questions)}</quiz>")
    truth, number, calculated, cloze, order = converted.notes
    assert truth.details.choices == (("True", False, "No."), ("False", True, ""))
    assert number.details.value == (9.8, 0.1)
    assert (calculated.question, calculated.details.value) == ("3 squared?", (9, 0.9))
    assert cloze.question == "{{c1::Paris}} has {{c2::20 ± 1}}"
    assert order.details.order == ("a", "b")
    assert len(converted.skipped) == 2


def test_two_questions_with_different_files_of_one_name(convert):
    def pictured(data):
        file = f'<file name="a b.png">{base64.b64encode(data).decode()}</file></questiontext>'
        return question("essay", '<img src="@@PLUGINFILE@@/a%20b.png">').replace(
            "</questiontext>", file
        )

    converted = convert("q.xml", f"<quiz>{pictured(b'1')}{pictured(b'2')}</quiz>")
    names = [note.question[10:-1].replace("%20", " ") for note in converted.notes]
    assert [converted.media[name]() for name in names] == [[b"1"], [b"2"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n<quiz>\n<question></quiz>", "q.xml:3: broken XML"),
        ('<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "entities"),
        ("<html/>", "not Moodle XML"),
    ],
)
def test_xml_that_is_refused(refusal, text, cause):
    assert cause in refusal("q.xml", text)


def test_anki_text(convert):
    text = (
        "#separator:Semicolon\n#html:true\n#notetype column:1\n#deck column:2\n#tags column:5\n"
        'Basic (and reversed card);A::B;"<b>a</b>";"x&lt;y";t u\nCloze;A::C;{{c1::p}} {{c2::q}};;\n'
    )
    converted = convert("n.txt", text)
    assert converted.sides == [("**a**", "x<y"), ("x<y", "**a**"), ("{{c1::p}} {{c2::q}}", "")]
    assert (converted.cards, list(converted.topics)) == (4, ["B", "C"])
    assert converted.notes[0].tags == ("t", "u")


def test_anki_text_whose_rows_contradict_its_header(refusal):
    assert "no row has the separator" in refusal("n.txt", "#separator:tab,\na,b\n")


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("a*b*c&nbsp;$5 or $x", "a*b*c $5 or $x"),
        ("<div>a</div><div>b<br>## c</div>", "a\nb\n## c"),
        ("<i>a</i><br>- b<br>1. c", "a\n- b\n1. c"),
        ("<b>(a)</b>b <b>c</b><b>d</b>", "(a)b cd"),
        ("x<sup>2</sup> H<sub>2</sub>O", "x² H₂O"),
        (r"\(a_1 &lt;<br> b_1\)", "a₁ < b₁"),
        ("<code>List&lt;int&gt; *p</code><script>x()</script>", "List<int> *p"),
        ("<ul><li>a_b_</li><li>c</li></ul>", "• a_b_\n• c"),
        ("&#27;<u>a</u>", "a"),
    ],
)
def test_html_shows_as_a_browser_shows_it(source, shown):
    assert plain(from_html(source)) == shown
