"""A paper and its answer key as self-contained pages to print."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from html import escape
from pathlib import Path

from studyapp.quiz.markup import to_html
from studyapp.quiz.paper import Paper
from studyapp.quiz.question import KIND_NAMES, Question, instruction, label
from studyapp.text import counted

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_RULED_LINES = {"recall": 4, "essay": 14, "code": 6, "number": 2}
_BOX = '<span class="box"></span>'

_Html = Callable[..., str]


def paper_page(variants: Sequence[Paper], folders: Mapping[str, Path]) -> str:
    """`folders` has each deck's folder, for its images."""
    name = '<p class="name">Name <span class="gap"></span> Date <span class="gap"></span></p>'
    return _page(variants, folders, "", name, _asked)


def key_page(variants: Sequence[Paper], folders: Mapping[str, Path]) -> str:
    seed = f'<p class="aside">Seed {variants[0].seed}</p>'
    return _page(variants, folders, "Answer key: ", seed, _answered)


def _page(
    variants: Sequence[Paper],
    folders: Mapping[str, Path],
    prefix: str,
    preface: str,
    body: Callable[[Question, _Html], str],
) -> str:
    title = escape(prefix + variants[0].title)
    sections = []
    for number, paper in enumerate(variants):
        facts = [f"Variant {label(number)}"] if len(variants) > 1 else []
        facts.append(f"{counted(len(paper.questions), 'question')}, one mark each")
        facts += [f"{paper.minutes:g} min"] if paper.minutes else []
        items = "\n".join(
            f'<li><span class="kind">{KIND_NAMES[each.kind]}</span>'
            f"{body(each, partial(to_html, folder=folders[each.deck]))}</li>"
            for each in paper.questions
        )
        sections.append(
            f"<section><header><h1>{title}</h1><p>{' · '.join(facts)}</p>{preface}</header>\n"
            f'<ol class="questions">\n{items}\n</ol></section>\n'
        )
    style = Path(__file__).with_name("paper.css").read_text(encoding="utf-8")
    return (
        '<!doctype html>\n<html><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title><style>\n{style}</style></head><body>\n"
        f"{''.join(sections)}</body></html>\n"
    )


def _asked(question: Question, html: _Html) -> str:
    options = _list("options", (html(each, inline=True) for each in question.options))
    hint = instruction(question)
    space = '<div class="rule"></div>' * _RULED_LINES.get(question.kind, 0)
    match question.kind:
        case "choice":
            space = options
        case "match":
            hint = "Write a letter in each box."
            prompts = (f"{_BOX} {html(each, inline=True)}" for each in question.prompts)
            space = f'<div class="sides">{_list("prompts", prompts)}{options}</div>'
        case "order":
            hint = "Write the letters in order."
            space = f"{options}<p>{' → '.join([_BOX] * len(question.options))}</p>"
        case "code":
            space = f"<pre>{escape(question.starter.rstrip())}</pre>{space}"
        case "number":
            space += '<p class="result">Answer <span class="gap"></span></p>'
    return html(question.text) + (f'<p class="aside">{hint}</p>' if hint else "") + space


def _answered(question: Question, html: _Html) -> str:
    if question.options:
        prompts = [f"{html(prompt, inline=True)} → " for prompt in question.prompts]
        lines = (
            f"{prompts[place] if prompts else ''}<b>{label(option)}.</b> "
            + html(question.options[option], inline=True)
            for place, option in enumerate(question.key)
        )
        answer = _list("prompts", lines)
    elif question.value and question.value.tolerance and "±" not in question.answer:
        answer = html(f"{question.answer} ± {question.value.tolerance:g}")
    else:
        answer = html(question.answer)
    source = f"{question.card} · {question.kind} · seed {question.seed}"
    return (
        f'{html(question.text)}<div class="answer">{answer}</div>{html(question.why)}'
        f'<p class="aside">{escape(source)}</p>'
    )


def _list(style: str, items: Iterable[str]) -> str:
    return f'<ol class="{style}">{"".join(f"<li>{item}</li>" for item in items)}</ol>'
