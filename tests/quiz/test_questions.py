from collections import Counter
from random import Random

import pytest

from studyapp.display.markdown import plain
from studyapp.grading.numbers import Unreadable
from studyapp.quiz.examiner import Examiner
from studyapp.quiz.given import read_picks, write_picks
from studyapp.quiz.question import Question, label, pose
from studyapp.quiz.scoring import score


@pytest.mark.parametrize(
    ("card", "given", "share"),
    [
        ("one", "boosting", 1),
        ("one", "Bagging", 0),
        ("one", "Boosting\nBagging", 0),
        ("several", "Elm\nOak", 1),
        ("several", "Oak", 0.5),
        ("several", "Oak\nElm\nFern\nMoss", 0),
        ("match", "Peru -> Lima\nFrance → Paris\nChad → N'Djamena", 1),
        ("match", "Peru → Lima\nChad → Paris", 1 / 3),
        ("order", "1. tiny\n2. small\n3. large\n4. huge", 1),
        ("order", "small\ntiny\nlarge\nhuge", 2 / 3),
        ("order", "huge\nlarge\nsmall\ntiny", 0),
        ("share", "(1-1/50)^50", 1),
        ("share", "36.4", 0),
        ("share", " ", 0),
    ],
)
def test_scores_do_not_depend_on_the_shuffle(library, mixed, card, given, share):
    for seed in range(5):
        question = pose(library.card(f"course/{card}"), seed)
        assert score(question, given).score == pytest.approx(share)


@pytest.mark.parametrize("card", ["one", "several", "match", "order"])
def test_letters_need_the_seed_that_shuffled_them(library, mixed, card):
    question = pose(library.card(f"course/{card}"), 7)
    letters = ", ".join(map(label, question.key)).lower()
    assert score(question, letters).verdict == "correct"
    assert Question.from_json(question.to_json()) == question
    for asked, given in ((question._replace(seed=0), letters), (question, "something else")):
        with pytest.raises(Unreadable):
            score(asked, given)


def test_options_that_look_alike_or_like_letters_stay_apart(library, add):
    add(
        "## Pick {#a}\n### Choices\n- [x] B\n- [ ] b\n- [ ] A\n- [ ] -1\n- [ ] 1\n"
        "## Sort {#b}\n### Order\n1. stir\n2. wait\n3. stir\n"
        "## Match {#c}\n### Pairs\n- cat -> animal\n- dog -> animal\n- oak -> plant\n"
    )
    for seed in range(1, 20):
        choice, *others = (pose(card, seed) for card in library.cards())
        for option in range(5):
            assert read_picks(choice, write_picks(choice, [option])) == [option]
        for question in others:
            assert score(question, write_picks(question, question.key)).score == 1


def test_a_percentage_may_be_written_with_or_without_its_sign(library, add):
    add("## What percentage? {#a}\nValue: 36.8%\n## What percentage? {#b}\nValue: 36.8\n")
    for card in library.cards():
        verdicts = [score(pose(card, 1), given).score for given in ("36.8", "36.8%", "0.368%")]
        assert verdicts == [1, 1, 0]


def test_the_right_place_varies_and_steps_never_start_in_order(library, mixed):
    choice, order = library.card("course/one"), library.card("course/order")
    places = Counter(pose(choice, seed).key for seed in range(1000))
    assert len(places) == 3 and min(places.values()) > 280
    assert all(pose(order, seed).options != order.details.order for seed in range(1000))


def test_choices_that_refer_to_others_keep_their_place(library, add):
    add(
        "## Q {#a}\n### Choices\n- [ ] x\n- [ ] y\n- [x] None of the above\n"
        "## Q {#b}\n### Choices\n- [ ] x\n- [ ] y\n- [ ] z\n- [x] Both A and B\n"
    )
    for seed in range(20):
        assert pose(library.card("course/a"), seed).key == (2,)
        assert pose(library.card("course/b"), seed).options[:3] == ("x", "y", "z")


def derived(library, card, seeds):
    return [Examiner(library).pose_as_choice(card, seed) for seed in seeds]


def test_neither_length_nor_place_gives_a_plain_card_away(library, add):
    rng = Random(0)
    words = ["".join(rng.choices("abcdefgh", k=rng.randint(4, 40))) for _ in range(50)]
    add("".join(f"## Word {number}?\n{word}\n" for number, word in enumerate(words)))
    questions = [
        question
        for start, card in enumerate(library.cards())
        for question in derived(library, card, range(60 * start, 60 * start + 60))
    ]
    assert all(len(each.key) == 1 for each in questions)
    assert all(len(set(map(plain, each.options))) == len(each.options) for each in questions)
    fours = [each for each in questions if len(each.options) == 4]
    places = Counter(each.key[0] for each in fours)
    ranks = Counter(sorted(each.options, key=len).index(each.answer) for each in fours)
    for counts in (places, ranks):
        assert all(0.19 < counts[at] / len(fours) < 0.31 for at in range(4))
    truths = [each.answer == "True" for each in questions if len(each.options) == 2]
    assert 0.4 < sum(truths) / len(truths) < 0.6


@pytest.mark.parametrize(
    ("right", "also_right"),
    [
        ("The variance", ["**variance**.", "Lower variance", "Variances", "spread", "jitter"]),
        ("36.8%", ["0.368", "1/e", "0,37"]),
    ],
)
def test_no_distractor_is_also_right(library, add, right, also_right):
    wrong = ["Bias", "Depth of trees", "Training time", "5", "0.75", "1200"]
    cards = "".join(f"## Other {n}?\n{text}\n" for n, text in enumerate([*also_right, *wrong]))
    twin = "## What falls?\njitter\n"
    settings = {"deck.toml": 'synonyms = [["variance", "spread"]]'}
    add(f"{twin}## What falls? {{#it}}\n{right}\n{cards}", **settings)
    offered = set()
    for question in derived(library, library.card("course/it"), range(200)):
        statement = question.text.partition("> ")[2]
        offered |= {statement} if statement else set(question.options)
    assert right in offered and len(offered) > 2
    assert offered <= {right, *wrong}


def test_not_lines_become_distractors_in_the_style_of_the_points(library, add):
    add(
        "## What does bagging do? {#it}\n### Key points\n- It lowers variance.\n"
        "  - not: it lowers bias\n  - not: it raises the variance\n  - not: It lowers variance\n"
        "  - not: it adds noise\n  - not: it makes the trees alike\n"
    )
    questions = derived(library, library.card("course/it"), range(100))
    shown = {option for each in questions if len(each.options) > 2 for option in each.options}
    assert shown == {
        "It lowers variance",
        "It lowers bias",
        "It raises the variance",
        "It adds noise",
        "It makes the trees alike",
    }
    for each in questions:
        assert (each.answer == "True") == each.text.endswith("> It lowers variance")


def test_a_card_with_nothing_safe_to_offer_stays_as_written(library, add):
    add("## Is it? {#a}\nYes\n## Is it not? {#b}\nNo\n## Why? {#c}\nBecause\n")
    assert [derived(library, card, [1]) for card in library.cards()] == [[None]] * 3
