"""Works out what is said of each term: up or down, denied, compared, and of which subject."""

from itertools import pairwise, zip_longest

import numpy as np

from studyapp.grading.lexicon import AMOUNT, DEGREE, Lexicon, Sense
from studyapp.grading.terms import LIST_GAP, SENTENCE_GAP, Stretch, Term
from studyapp.grading.vectors import Floats

_ARTICLES = ("a", "an", "the")
_PRONOUNS = ("it", "they", "you", "we")
# A word for up or down does not reach forward past these.
_BARRIERS = (
    *("with", "for", "on", "at", "to", "by", "from", "into", "over", "across", "among", "between"),
    *("towards", "is", "are", "was", "were", "that", *_PRONOUNS),
)
_DEGREES = (
    *("slightly", "marginally", "little", "barely", "hardly", "slight", "small", "tiny"),
    *("much", "lot", "many", "big", "large"),
)
_UNDOING = ("barely", "hardly")  # "Hardly falls" is not "falls", but "barely better" is better.
_NEGATION_REACH = 5
# How surely a term is said of a subject, by where that subject was named.
_SAME_CLAUSE, _SAME_SENTENCE, _EARLIER, _ELSEWHERE = 0.9, 0.8, 0.6, 0.4


def interpret(found: list[Stretch]) -> list[Stretch]:
    """Fills in each term's use, and gives the stretches that hold any term."""
    for stretch in found:
        _negate(stretch.words)
        _push(stretch.words)
        _compare(stretch.words)
    kept: list[Stretch] = []
    gap = 0.0
    for stretch, following in zip_longest(found, found[1:]):
        stretch.gap = gap = max(gap, stretch.gap)
        if not stretch.terms:
            continue
        gap = 0.0
        has_condition = following and following.opener in ("if", "when", "whenever")
        if kept and _continues_list(kept[-1], stretch) and not has_condition:
            _extend_list(kept[-1], stretch)
        else:
            kept.append(stretch)
    return kept


def _negate(words: list[Term]) -> None:
    negators = [at for at, word in enumerate(words) if word.sense.role in ("negators", "rejecters")]
    if len(negators) == 2 and words[negators[1]].text == "without":
        # "Cannot live without water" asserts both.
        for index in negators:
            words[index].sense = Sense("fillers")
        return
    for index in negators:
        scope = [later for later in words[index + 1 : index + 13] if later.sense.concept]
        scope = scope[:_NEGATION_REACH]
        if words[index].sense.role == "rejecters":
            for term in scope:
                term.aside = True
        else:
            # "Does not need much" denies only the "much".
            scope = [term for term in scope[:2] if term.sense.graded][:1] or scope
        for term in scope:
            term.negated = not term.negated


def _push(words: list[Term]) -> None:
    """Pushes multiply, so that "the smallest drop in cost" is the reverse of "the largest"."""
    for index, word in enumerate(words):
        if not word.sense.graded:
            continue
        after, before = words[index + 1 : index + 9], words[max(index - 8, 0) : index][::-1]
        if qualified := _qualified_by(word, before, after):
            qualified.negated ^= word.negated
            word.sense = word.sense._replace(role="content", concept=DEGREE)
            continue
        for target in _pushed_by(word, before, after):
            target.negated = word.negated or target.negated
            target.push = (target.push or 1) * word.sense.pole


def _qualified_by(word: Term, before: list[Term], after: list[Term]) -> Term | None:
    """What a word of degree belongs to: "slightly better" and "rises slightly" still go up."""
    if word.text not in _DEGREES:
        return None
    if after and after[0].sense.graded:
        undoes = word.text in _UNDOING and after[0].sense.concept in (AMOUNT, "<changing>")
        return None if undoes else after[0]
    follows = before and before[0].sense.concept == AMOUNT and not _ahead(after)
    return before[0] if follows and word.text.endswith("ly") else None


def _pushed_by(word: Term, before: list[Term], after: list[Term]) -> list[Term]:
    following = after[0].text if after else ""
    if word.sense.concept == "<easy>":
        # "Hard to read" is "not readable".
        return _ahead(after[1:])[:1] if following == "to" else []
    if word.text == "poor":
        return [term for term in after[:1] if term.sense.concept.startswith("<")]
    if word.sense.concept != AMOUNT or any(later.text == "into" for later in after[:4]):
        return []
    if before and before[0].text == "the" and following in _PRONOUNS:
        return _ahead(after[1:])  # "The more you spend".
    before_verb = after and after[0].sense.concept == AMOUNT and following.endswith(("es", "rs"))
    leads = not before_verb and (word.sense.role in ("up", "down") or following in ("in", "of"))
    if leads and (ahead := _ahead(after[following == "that" :])):
        return ahead
    # "Raising the price lowers it" does not lower the price.
    is_verb = word.text.endswith(("es", "rs")) and following in _PRONOUNS
    return [term for term in _behind(before) if not (is_verb and term.push)]


def _ahead(words: list[Term]) -> list[Term]:
    """The first run of content words."""
    run: list[Term] = []
    for word in words:
        if word.sense.role == "content" and not (run and word.sense.graded):
            run.append(word)
            if word.sense.graded:
                break
        elif run or word.text in _BARRIERS or word.sense.role == "comparers":
            break
    return run[:3]


def _behind(words: list[Term]) -> list[Term]:
    """The last run of content words, given in reverse; in "the cost of food rises", the cost."""
    run: list[Term] = []
    for index, word in enumerate(words):
        if word.sense.role == "content":
            run += [word] if not (run and word.sense.graded) else []
        elif run:
            rest = [each for each in words[index:] if each.text not in _ARTICLES]
            return (_behind(rest[1:]) if rest and rest[0].text == "of" else []) or run[:3]
    return run[:3]


def _compare(words: list[Term]) -> None:
    """In "A is smaller than B", ranks A below B."""
    cut = next((i for i, word in enumerate(words) if word.sense.role == "comparers"), None)
    if cut is None:
        return
    left = [word for word in words[:cut] if word.sense.concept]
    right = [word for word in words[cut:] if word.sense.concept]
    graded = [index for index, term in enumerate(left) if term.sense.graded]
    for term in right:
        term.aside = True
    if graded:
        sign = [term for term in left if term.sense.graded or term.push][-1].sign
        for term in left[: graded[-1]]:
            term.rank = 0 if term.sense.concept in (AMOUNT, DEGREE, "<easy>") else sign
        for term in right:
            term.rank = -sign


def _is_bare(stretch: Stretch) -> bool:
    """Whether it only names something, as an item of a list does."""
    return len(stretch.terms) <= 2 and all(
        (word.sense.role == "content" and not word.push) or word.text in _ARTICLES
        for word in stretch.words
    )


def _continues_list(first: Stretch, second: Stretch) -> bool:
    if second.opener not in ("and", "or") or second.gap >= SENTENCE_GAP:
        return False
    return _is_bare(second) or (_is_bare(first) and first.opener not in ("and", "or", ","))


def _extend_list(first: Stretch, second: Stretch) -> None:
    """In "lowers cost and risk", and in "cost and risk fall", both go down."""
    if _is_bare(second):
        source, bare = first.terms[-1], second.terms
    else:
        source, bare = second.terms[0], first.terms
    for term in bare:
        if not term.sense.graded or source.sense.graded:
            term.push, term.negated, term.aside = source.push, source.negated, source.aside
    start = second.words[0].start
    first.words += [Term(second.opener, Sense("fillers"), start, start), *second.words]


def leanings(found: list[Stretch], lexicon: Lexicon, topic: Floats) -> Floats:
    """For each stretch and each pair of opposites: which of the two it speaks of, and how surely.

    One named in the stretch wins; then one in its clause; then the latest subject; then the
    `topic`; then the only one in the sentence.
    """
    carried = topic * _EARLIER
    result = np.tile(carried, (len(found), 1))
    if not any(term.sense.concept in lexicon.sides for each in found for term in each.terms):
        return result
    for sentence in runs(found, SENTENCE_GAP):
        whole, _ = named([term for row in sentence for term in found[row].terms], lexicon)
        current = carried
        for clause in runs(found, LIST_GAP, sentence):
            near, _ = named([term for row in clause for term in found[row].terms], lexicon)
            for row in clause:
                terms = found[row].terms
                here, in_stretch = named(terms, lexicon)
                around = np.where(current, current, whole * _ELSEWHERE)
                around = np.where(near, near * _SAME_CLAUSE, around)
                result[row] = np.where(in_stretch, here, around)
                side = lexicon.sides.get(terms[0].sense.concept)
                if side is not None and not terms[0].push:
                    current = np.where(side, here * _SAME_SENTENCE, current)
                    carried = np.where(side, here * _EARLIER, carried)
            # Once the other of a pair has come up, the subject is no longer clear.
            current, carried = (np.where(each * near < 0, 0, each) for each in (current, carried))
    return result


def runs(found: list[Stretch], gap: float, within: range | None = None) -> list[range]:
    """The stretches, cut wherever they are at least `gap` apart."""
    rows = within or range(len(found))
    starts = [row for row in rows if row == rows.start or found[row].gap >= gap]
    return [range(*ends) for ends in pairwise([*starts, rows.stop])]


def named(terms: list[Term], lexicon: Lexicon) -> tuple[Floats, Floats]:
    """For each pair of opposites: the side taken (0 for both or neither); how many are named."""
    # In "heat raises pressure" the subject is heat: what is pushed is a subject only if it leads.
    terms = [term for term in terms if term.sense.concept != AMOUNT]
    concepts = {
        term.sense.concept
        for term in terms
        if not term.aside and (term is terms[0] if term.push else not term.negated)
    }
    sides = [lexicon.sides[concept] for concept in concepts if concept in lexicon.sides]
    nothing = np.zeros(lexicon.axes, np.float32)
    return sum(sides, nothing), sum(map(np.abs, sides), nothing)
