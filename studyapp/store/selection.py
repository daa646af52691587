"""Which cards are meant, as a condition on the `cards` table."""

from typing import NamedTuple

MAX_SEARCH_CHARACTERS = 500
_SEARCHED = ("question", "answer", "explanation", "tags", "id", "details")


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
        clauses.append(_any(["instr(',' || tags || ',', ?)"] * len(selection.tags)))
        parameters += [f",{tag}," for tag in selection.tags]
    for word in selection.search[:MAX_SEARCH_CHARACTERS].split():
        test, pattern = _containing(word)
        clauses.append(_any([test.format(_searched(column)) for column in _SEARCHED]))
        parameters += [pattern] * len(_SEARCHED)
    return " AND ".join(clauses), parameters


def _any(tests: list[str]) -> str:
    return f"({' OR '.join(tests)})"


def _searched(column: str) -> str:
    # Only a choice card shows text that is nowhere but in its details, and the deck's own name
    # would match every id.
    return {
        "details": "CASE cards.kind WHEN 'choice' THEN"
        " (SELECT group_concat(atom, ' ') FROM json_tree(details) WHERE type = 'text') END",
        "id": "substr(cards.id, length(deck) + 2)",
    }.get(column, column)


def _containing(word: str) -> tuple[str, str]:
    """A test for the word in any letter case. LIKE is faster, but only folds ASCII."""
    if word.isascii():
        literal = word.replace("!", "!!").replace("%", "!%").replace("_", "!_")
        return "{} LIKE ? ESCAPE '!'", f"%{literal}%"
    classes = (
        letter if letter in "^]" else f"[{letter}{letter.lower()[0]}{letter.upper()[0]}]"
        for letter in word
    )
    return "{} GLOB ?", f"*{''.join(classes)}*"
