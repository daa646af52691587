"""Reads Moodle XML, the export of a question bank."""

import base64
import re
import zlib
from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from studyapp.deck.model import Details, Note, Value
from studyapp.errors import StudyError
from studyapp.exchange.literal import deletion, literal
from studyapp.exchange.model import Converted, Track, Unconvertible, paragraphs, tag_names
from studyapp.exchange.moodle import formulas, questions
from studyapp.exchange.moodle.questions import GAP_MARK, Answer, Entry, number
from studyapp.exchange.names import file_name, media_target, note_id
from studyapp.exchange.source import Source, tidy

_EMBEDDED = re.compile(r"\{\d*+:([A-Z_]++):((?:[^{}\\]|\\.)*+)\}")
_EMBEDDED_RIGHT = re.compile(r"(?:^|(?<!\\)~)\s*(?:=|%100%)((?:[^~#\\]|\\.)*+)")
_NUMBERED_GAP = re.compile(r"\[\[(\d{1,3})\]\]")


def read_bank(source: Source, track: Track) -> Converted:
    into, entries = Converted(positional_clozes=True), []
    category: tuple[str, ...] = ()
    for position, element in enumerate(track(_questions(source), "Converting questions"), 1):
        if element.get("type") == "category":
            category = questions.category_path(_plain(element, "category/text"))
            continue
        name = _plain(element, "name/text")
        where = f"{source.name}, entry {position}" + (f" '{name}'" if name else "")
        try:
            content = _Question(element, where, into).content()
        except Unconvertible as error:
            into.skip(where, str(error))
            continue
        if isinstance(content, Note):
            tags = tag_names(_plain(tag, "text") for tag in element.iterfind("tags/tag"))
            content = content._replace(id=note_id(_plain(element, "idnumber")), tags=tags)
            into.labels[content] = name
        entries.append(Entry(category, content, where))
    questions.add_entries(entries, into)
    return into


def _questions(source: Source) -> list[Element]:
    text = source.text.lstrip()
    try:
        root = ElementTree.fromstring(text)
    except ParseError as error:
        line = error.position[0] + source.text.count("\n", 0, len(source.text) - len(text))
        cause = str(error).partition(": line")[0]
        raise StudyError(f"{source.name}:{line}: broken XML ({cause}); export it again") from error
    except DefusedXmlException as error:
        raise StudyError(f"{source.name}: it declares XML entities; remove its DOCTYPE") from error
    if root.tag != "quiz":
        raise StudyError(f"{source.name}: not Moodle XML, which starts with <quiz>; export as that")
    return root.findall("question")


def _plain(element: Element, path: str) -> str:
    return tidy(element.findtext(path) or "").strip()


class _Question:
    def __init__(self, element: Element, where: str, into: Converted) -> None:
        self.element, self.where, self.into = element, where, into
        self.warn = partial(into.warn, where)
        self.values = {
            _plain(each, "name/text"): _plain(each, "dataset_items/dataset_item/value")
            for each in element.iterfind("dataset_definitions/dataset_definition")
        }
        stem = element.find("questiontext")
        self.format = "html" if stem is None else stem.get("format", "html")
        self.question = self.text(stem)
        hints = (f"Hint: {hint}" for hint in map(self.text, element.iterfind("hint")) if hint)
        self.feedback = paragraphs(self.text(element.find("generalfeedback")), *hints)

    def content(self) -> Note | str:
        kind = self.element.get("type", "")
        if kind == "description":
            return paragraphs(self.question, self.feedback)
        if kind not in _READERS:
            raise Unconvertible(f"no kind of card matches Moodle's type '{tidy(kind)}'")
        note = _READERS[kind](self)
        if self.values:
            self.warn("a calculated question, fixed at the first of its sets of numbers")
        if any(_plain(self.element, f"{each}correctfeedback/text") for each in ("", "in")):
            self.into.warn_once(self.where, "feedback such as 'Your answer is correct' is left out")
        return note

    def text(self, element: Element | None, layout: str = ".10g", written: str = "") -> str:
        """The element's text as Markdown, with its files kept as media."""
        if element is None:
            return ""
        written = formulas.filled_in(written or _plain(element, "text"), self.values, layout)
        markdown = questions.formatted(written, element.get("format", self.format))
        for file in element.iterfind("file"):
            name = (file.get("path", "/") + file.get("name", "")).lstrip("/")
            target = media_target(self.keep(name, file.text or ""))
            for was in (media_target(name), f"@@PLUGINFILE@@/{name}"):
                markdown = markdown.replace(f"]({was})", f"]({target})")
        return markdown

    def keep(self, name: str, encoded: str) -> str:
        """Adds a file to the media, under another name if a different file has this one."""
        try:
            data = base64.b64decode(encoded)
        except ValueError as error:
            raise Unconvertible(f"its file '{tidy(name)}' is damaged") from error
        name, media = file_name(name), self.into.media
        if name in media and list(media[name]()) != [data]:
            name = file_name(f"{zlib.crc32(data):08x}-{name}")
        media[name] = lambda: [data]
        return name

    def answers(self, read: Callable[[Element], tuple[str, Value | None]]) -> list[Answer]:
        found = []
        for each in self.element.iterfind("answer"):
            text, value = read(each)
            credit = float(number(each.get("fraction", "0")))
            found.append(Answer(text, credit, self.text(each.find("feedback")), value))
        return found

    def multichoice(self) -> Note:
        answers = self.answers(lambda each: (self.text(each, _layout(each)), None))
        several = _plain(self.element, "single").lower() in ("false", "0")
        if several:
            answers = [each._replace(credit=min(each.credit, 50)) for each in answers]
        return questions.choice(self.question, answers, self.feedback, self.warn)

    def truefalse(self) -> Note:
        answers = self.answers(lambda each: (_plain(each, "text").lower(), None))
        if len(answers) != 2 or answers[0].credit == answers[1].credit:
            raise Unconvertible("it needs one right answer and one wrong")
        true, false = reversed(answers) if answers[0].text == "false" else answers
        whys = true.feedback, false.feedback
        return questions.true_or_false(self.question, true.credit > 0, whys, self.feedback)

    def shortanswer(self) -> Note:
        answers = self.answers(lambda each: (literal(_plain(each, "text")), None))
        if any("*" in answer.text and answer.credit > 0 for answer in answers):
            self.warn("the * in an answer is now only an asterisk")
        return questions.short_answer(self.question, answers, self.feedback)

    def numerical(self) -> Note:
        unit = _plain(self.element, "units/unit/unit_name")
        question = paragraphs(self.question, unit and f"Answer in {literal(unit)}.")
        return questions.numerical(question, self.answers(self.value), self.feedback, self.warn)

    def value(self, answer: Element) -> tuple[str, Value | None]:
        written = _plain(answer, "text")
        if written == "*":
            return "", None
        calculated = self.element.get("type") != "numerical"
        middle = formulas.evaluate(written, self.values) if calculated else float(number(written))
        tolerance = abs(float(number(_plain(answer, "tolerance") or "0")))
        if calculated and _plain(answer, "tolerancetype") != "2":  # 2 is absolute.
            tolerance *= abs(middle)
        value = Value(float(f"{middle:.12g}") if calculated else middle, float(f"{tolerance:.12g}"))
        return str(value), value

    def matching(self) -> Note:
        parts = self.element.iterfind("subquestion")
        pairs = [(self.text(each), literal(_plain(each, "answer/text"))) for each in parts]
        return questions.matching(self.question, pairs, self.feedback, self.warn)

    def essay(self) -> Note:
        guidance = self.text(self.element.find("graderinfo"))
        question = paragraphs(self.question, self.text(self.element.find("responsetemplate")))
        return questions.essay(question, paragraphs(guidance, self.feedback))

    def ordering(self) -> Note:
        steps = tuple(map(self.text, self.element.iterfind("answer")))
        return Note("", self.question, self.feedback, "order", details=Details(order=steps))

    def embedded(self) -> Note:
        def right(gap: re.Match[str]) -> str:
            answers = [re.sub(r"\\(.)", r"\1", each) for each in _EMBEDDED_RIGHT.findall(gap[2])]
            if gap[1] in ("NUMERICAL", "NM"):
                answers = [each.removesuffix(":0").replace(":", " ± ") for each in answers]
            return questions.formatted(" / ".join(answers), self.format)

        return self.cloze(_EMBEDDED, right)

    def gaps(self) -> Note:
        boxes = [*self.element.iterfind("selectoption"), *self.element.iterfind("dragbox")]
        words = {at: self.text(box) for at, box in enumerate(boxes, 1)}
        return self.cloze(_NUMBERED_GAP, lambda gap: words.get(int(gap[1]), ""))

    def cloze(self, gap: re.Pattern[str], right: Callable[[re.Match[str]], str]) -> Note:
        written = _plain(self.element, "questiontext/text")
        hidden = [deletion(at, right(each)) for at, each in enumerate(gap.finditer(written), 1)]
        text = self.text(self.element.find("questiontext"), written=gap.sub(GAP_MARK, written))
        for each in hidden:
            text = text.replace(GAP_MARK, each, 1)
        self.warn("each gap is now a cloze card, without its wrong options and their feedback")
        return Note("", text, self.feedback, "cloze")


def _layout(answer: Element) -> str:
    """How a calculated choice shows its number: so many decimals, or significant figures."""
    length = _plain(answer, "correctanswerlength")
    style = "f" if _plain(answer, "correctanswerformat") == "1" else "g"
    return f".{length}{style}" if re.fullmatch("[0-9]", length) else ".10g"


_READERS: dict[str, Callable[[_Question], Note]] = {
    "multichoice": _Question.multichoice,
    "multichoiceset": _Question.multichoice,
    "calculatedmulti": _Question.multichoice,
    "truefalse": _Question.truefalse,
    "shortanswer": _Question.shortanswer,
    "numerical": _Question.numerical,
    "calculated": _Question.numerical,
    "calculatedsimple": _Question.numerical,
    "matching": _Question.matching,
    "match": _Question.matching,
    "essay": _Question.essay,
    "ordering": _Question.ordering,
    "cloze": _Question.embedded,
    "multianswer": _Question.embedded,
    "gapselect": _Question.gaps,
    "ddwtos": _Question.gaps,
}
