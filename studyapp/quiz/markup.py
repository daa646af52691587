"""A deck's Markdown as HTML in which its text stays text, with maths as MathML."""

import base64
import mimetypes
import re
from html import escape, unescape
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token

from studyapp.deck.cloze import BLANK
from studyapp.deck.spans import Span, spans
from studyapp.text import clean

MAX_IMAGE_BYTES = 10 * 2**20

# Maths waits behind a number while Markdown is parsed. Clean text holds no surrogates to fake one.
_LIFTED = re.compile("\ud800([0-9]+)\ud801")
_GAP = '<span class="gap"></span>'
# LaTeX can also set href, style and class, which are not the deck's to set.
_MATHML_ATTRIBUTES = re.compile(
    "accent(under)?|column(align|lines|spacing)|depth|display(style)?|fence|form|height|largeop"
    "|linethickness|[lr]space|math(size|variant)|(min|max)size|movablelimits|notation"
    "|row(lines|spacing)|scriptlevel|separator|stretchy|width"
)
# The converter does not know these.
_OPERATORS = re.compile(r"\\(arg(?:max|min)?)(?![a-zA-Z])")
# Links stay as they are written, since paper cannot be clicked.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.disable(["reference", "link", "autolink"])


def to_html(markdown: str, folder: Path, *, inline: bool = False) -> str:
    """Images come from `folder`. With `inline`, one line starts no block: "> 5" is no quotation."""
    source = clean(markdown)
    maths = [span for span in spans(source) if span.kind != "code"]
    pieces, position = [], 0
    for number, span in enumerate(maths):
        pieces += [source[position : span.start], f"\ud800{number}\ud801"]
        position = span.end
    parse = _PARSER.parseInline if inline and "\n" not in source else _PARSER.parse
    tokens = parse("".join(pieces) + source[position:])

    def as_written(text: str) -> str:
        return _LIFTED.sub(lambda found: source[slice(*maths[int(found[1])][1:3])], text)

    def typeset(text: str) -> str:
        shown = escape(text).replace(BLANK, _GAP)
        return _LIFTED.sub(lambda found: _mathml(maths[int(found[1])]), shown)

    for token in [*tokens, *(child for block in tokens for child in block.children or ())]:
        if token.type == "text":
            token.type, token.content = "html_inline", typeset(token.content)
        elif token.type == "image":
            token.content = as_written(token.content)
            token.type, token.content = "html_inline", _image(token, folder)
        else:
            token.content, token.info = as_written(token.content), ""
    return clean(_PARSER.renderer.render(tokens, _PARSER.options, {}))


def _mathml(span: Span) -> str:
    display = "block" if span.kind == "display" else "inline"
    try:
        root = convert_to_element(
            _OPERATORS.sub(r"\\operatorname{\1}", span.source), display=display
        )
    except Exception:  # The converter's errors have no common base.
        return f"<code>{escape(span.source)}</code>"
    # Its own serialiser leaves text unescaped, so that \text{<script>} would be a script.
    for element in root.iter():
        element.text = element.text and unescape(element.text)
        kept = filter(_MATHML_ATTRIBUTES.fullmatch, element.attrib)
        element.attrib = {name: element.attrib[name] for name in kept}
    return tostring(root, encoding="unicode")


def _image(token: Token, folder: Path) -> str:
    """Embedded if it is an image inside the deck's folder, and otherwise named."""
    name = clean(unquote(str(token.attrs["src"])))
    address = name if name.startswith("data:image/") else _data_address(folder, name)
    if not address:
        return escape(f"[image: {token.content or name}]")
    return f'<img alt="{escape(token.content)}" src="{escape(address)}">'


def _data_address(folder: Path, name: str) -> str:
    try:
        path = (folder / name).resolve()
        kind = mimetypes.guess_type(path)[0] or ""
        inside = path.is_relative_to(folder.resolve()) and path.is_file()
        if inside and kind.startswith("image/") and path.stat().st_size <= MAX_IMAGE_BYTES:
            return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    except OSError:
        pass
    return ""
