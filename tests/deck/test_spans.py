import pytest

from studyapp.deck.spans import masked, spans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$5 or $10", []),
        ("$5-$10, or $ 3 $", []),
        (r"\$a\$", []),
        ("$a\n\nb$", []),
        (r"$a$ and \(b\)", [("maths", "a"), ("maths", "b")]),
        (r"$$a$$ and \[b\\[2pt]c\]", [("display", "a"), ("display", r"b\\[2pt]c")]),
        ("`$a$` and ``b`c``", [("code", "$a$"), ("code", "b`c")]),
        ("$5 for `$x`", [("code", "$x")]),
        ("```\n$a$\n```\n$b$", [("code", "```\n$a$\n```"), ("maths", "b")]),
    ],
)
def test_spans(text, expected):
    assert [(span.kind, span.source) for span in spans(text)] == expected


def test_masking_keeps_every_position():
    assert masked("a `b` $c$") == "a xxx xxx"
    assert masked("a `b` $c$", maths=False) == "a xxx $c$"
