import pytest

from studyapp.grading.lexicon import Lexicon
from studyapp.grading.reading import mirrored, read

LEXICON = Lexicon()


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("it lowers the price", -1),
        ("the price of bread goes down", -1),
        ("a sharp drop in price", -1),
        ("a small increase in price", 1),
        ("the smallest drop in price", 1),
        ("the price goes up slightly", 1),
        ("it doesn't raise the price", -1),
        ("wages rise and the price falls", -1),
        ("it cuts waste and price", -1),
        ("raising the price lowers it", 1),
        ("you cannot sell it without a price", 1),
    ],
)
def test_which_way_a_thing_moves(text, sign):
    assert [term.sign for term in read(text, LEXICON).terms if term.text == "price"] == [sign]


def test_words_on_a_scale_meet():
    terms = [read(text, LEXICON).terms[-1] for text in ("less similar", "diverse", "not alike")]
    assert len({(term.sense.concept, term.sign) for term in terms}) == 1


def test_only_a_law_has_a_mirror():
    assert mirrored(read("more heat gives more pressure", LEXICON))
    assert not mirrored(read("high heat and low pressure", LEXICON))


def test_a_real_word_is_not_taken_for_a_typo():
    assert LEXICON.respelt("presure", {"pressure"}) == "pressure"
    assert LEXICON.respelt("prune", {"prone"}) == "prune"
