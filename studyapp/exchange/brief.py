"""Brief notes: a line of question and a line of answer, with nothing to escape.

Large imports are mostly these. They are written without the deck's writer and indexed without its
parser, which would give the same and take several times as long.
"""

from collections.abc import Iterable, Iterator

from studyapp.deck.model import NO_DETAILS, Note

_LONGEST = 10_000
_LONGEST_FIELD_NAME = len("Exercise:")


def is_brief(note: Note) -> bool:
    _, question, answer, kind, _, solvers, details, _ = note
    text = question + answer
    return (
        kind == "recall"
        and details is NO_DETAILS
        and not solvers
        and "\n" not in text
        and "{" not in text
        and len(text) < _LONGEST
        and "" != question == question.strip()
        and answer[:1].isalnum()
        and not answer[-1].isspace()
        and ":" not in answer[:_LONGEST_FIELD_NAME]
    )


def brief_text(note_id: str, note: Note) -> str:
    """The note as a deck has it, or "" if it is not brief."""
    if not is_brief(note):
        return ""
    tags = f"\nTags: {', '.join(note.tags)}\n" if note.tags else ""
    return f"## {note.question} {{#{note_id}}}\n\n{note.answer}\n{tags}"


def as_parsed(notes: Iterable[tuple[str, Note]], line: int) -> Iterator[Note]:
    """The notes, each under its id, as if read from their texts with blank lines between."""
    for note_id, (_, question, answer, kind, tags, solvers, details, _) in notes:
        yield Note(note_id, question, answer, kind, tags, solvers, details, line)
        line += 6 if tags else 4
