"""Which cards are meant, as a condition on the `cards` table."""

import json
from typing import NamedTuple

MAX_SEARCH_CHARACTERS = 500
_HAS_TAG = "instr(',' || tags || ',', ?)"
# Each costly test stands behind a cheap one. The deck's own name would match every id, and only
# a choice card shows text that is nowhere but in its details.
_HOLDS_WORD = """(
    question {0} OR answer {0} OR explanation {0} OR tags {0}
    OR cards.id {0} AND substr(cards.id, length(deck) + 2) {0}
    OR details {1} AND cards.kind = 'choice'
        AND EXISTS (SELECT 1 FROM json_tree(details) WHERE type = 'text' AND atom {0})
)"""


class Selection(NamedTuple):
    """A card must match one value of each field that has any, and every word of `search`."""

    decks: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    search: str = ""


EVERYTHING = Selection()


def condition(selection: Selection) -> tuple[str, list[object]]:
    """SQL for a WHERE clause, and its parameters."""
    clauses = ["present"]
    parameters: list[object] = []
    for column, values in (
        ("deck", selection.decks),
        ("topic", selection.topics),
        ("cards.kind", selection.kinds),
    ):
        if values:
            clauses.append(f"{column} IN ({', '.join('?' * len(values))})")
            parameters += values
    if selection.tags:
        clauses.append(f"({' OR '.join([_HAS_TAG] * len(selection.tags))})")
        parameters += [f",{tag}," for tag in selection.tags]
    for word in selection.search[:MAX_SEARCH_CHARACTERS].split():
        test, pattern = _containing(word)
        json_test, json_pattern = _containing(json.dumps(word, ensure_ascii=False)[1:-1])
        clauses.append(_HOLDS_WORD.format(test, json_test))
        parameters += [*[pattern] * 6, json_pattern, pattern]
    return " AND ".join(clauses), parameters


def _containing(word: str) -> tuple[str, str]:
    """A test for the word in any letter case. LIKE is faster, but folds only ASCII."""
    if word.isascii() and "%" not in word and "_" not in word:
        return "LIKE ?", f"%{word}%"
    cases = (dict.fromkeys([letter, letter.lower()[0], letter.upper()[0]]) for letter in word)
    classes = (
        f"[{''.join(forms)}]" if len(forms) > 1 or letter in "*?[" else letter
        for letter, forms in zip(word, cases, strict=True)
    )
    return "GLOB ?", f"*{''.join(classes)}*"
