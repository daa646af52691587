"""markdownify, taught what cards need. It is slow to load, so `from_html` imports it on use."""

import re
import warnings
from typing import Any

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag
from markdownify import MarkdownConverter

from studyapp.display.markdown import plain
from studyapp.exchange.from_html import link
from studyapp.exchange.literal import escaped
from studyapp.exchange.model import Unconvertible
from studyapp.exchange.names import REMOTE, link_target

_EMPHASIS = "\ud802"  # Stands for an asterisk until we know that Markdown would honour it.
_WHOLE_WORDS = re.compile(r"(?<!\S)(\ud802{1,3})[^\W_][^\ud802\n]*+(?<=[^\W_])\1(?![^\s.,;:?!])")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_RAISED = dict(zip("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ", strict=True))
_LOWERED = dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))


def convert(source: str, *, hidden: bool) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):  # That the text resembles a URL or XML.
            soup = BeautifulSoup(source, "html.parser")
        if not hidden and _HIDDEN.search(source):
            for element in soup.find_all(style=_HIDDEN):
                element.extract()
        markdown = _without_blank_runs(_CONVERTER.convert_soup(soup))
    except (ParserRejectedMarkup, ValueError, RecursionError) as error:
        raise Unconvertible("its HTML cannot be read") from error
    soup.clear(decompose=True)  # Its cycles would wait for the garbage collector.
    emphasised, bare = markdown.replace(_EMPHASIS, "*"), markdown.replace(_EMPHASIS, "")
    if _EMPHASIS not in _WHOLE_WORDS.sub("", markdown):
        return emphasised
    # In "**(a)**b", the asterisks would show.
    return emphasised if plain(emphasised).count("*") <= bare.count("*") else bare


def _without_blank_runs(markdown: str) -> str:
    pieces = re.split(r"(?ms)(^```.*?^```$)", markdown)
    pieces[::2] = [re.sub(r"(?<! ) *+\n(?:[ \xa0]*+\n)+", "\n\n", piece) for piece in pieces[::2]]
    return "".join(pieces)


def _shifted(text: str, characters: dict[str, str], sign: str) -> str:
    if all(character in characters for character in text):
        return "".join(characters[character] for character in text)
    return sign + (text if len(text) == 1 else f"({text})")


class _Converter(MarkdownConverter):
    def process_text(self, el: Any, parent_tags: Any = None) -> str:
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        if "_noformat" in parent_tags:
            return text
        follows_text = el.previous_sibling is not None and el.previous_sibling.name != "br"
        text = text.replace("\n", " ")
        if el.previous_sibling is not None and not follows_text:
            text = text.lstrip()
        text = escaped(text, starts_line=not (follows_text and text.startswith(" ")))
        return text.replace("|", r"\|") if parent_tags & {"td", "th"} else text

    def escape(self, text: str, parent_tags: Any) -> str:
        return text  # Done in `process_text`, which sees where the text stands.

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: Any) -> str:
        # A heading inside a card would break the outline of the deck's file.
        bold = text.strip() and f"{_EMPHASIS * 2}{text.strip()}{_EMPHASIS * 2}"
        return bold if "_inline" in parent_tags else f"\n\n{bold}\n\n"

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        return link(str(el.get("alt", "")), str(el["src"]), image=True) if el.get("src") else ""

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        address = str(el.get("href", "#"))
        if address.startswith(("#", "javascript:")) or "_noformat" in parent_tags:
            return text
        if not REMOTE.match(address):
            return link(el.get_text(), address)
        return f"[{text.strip()}]({link_target(address)})" + " " * text.endswith(" ")

    def convert_audio(self, el: Tag, text: str, parent_tags: Any) -> str:
        address = el.get("src") or el.get("data")
        return link("", str(address)) + text if address else text

    convert_video = convert_source = convert_iframe = convert_object = convert_audio

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        return _shifted(el.get_text(), _RAISED, "^")

    def convert_sub(self, el: Tag, text: str, parent_tags: Any) -> str:
        return _shifted(el.get_text(), _LOWERED, r"\_")

    def convert_rt(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"({text})"

    def convert_rp(self, el: Tag, text: str, parent_tags: Any) -> str:
        return ""

    convert_button = convert_title = convert_rp


_CONVERTER = _Converter(bullets="-", strong_em_symbol=_EMPHASIS, table_infer_header=True)
