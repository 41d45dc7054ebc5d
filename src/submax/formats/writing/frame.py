"""A whole prompt in one string: the instruction that opens it, and the question that closes it.

Articles also open with short paragraphs and close with questions, so each needs a second sign.
"""

import re
from typing import NamedTuple

from submax.core.units.pieces import Pin
from submax.formats.writing.examples import ANSWERS, QUESTIONS
from submax.formats.writing.labels import LABEL, name_of

LONGEST_FRAME = 1500
"""The most characters in an instruction, or in a question that has a label."""
_SHORT = 300

_QUESTIONS, _ANSWERS = "|".join(sorted(QUESTIONS)), "|".join(sorted(ANSWERS))
_VERBS = (
    "analy[sz]e|answer|based|classify|compare|complete|consider|convert|debug|decide|describe|determine|draft"
    "|explain|extract|find|fix|generate|given?|identify|list|read|refer|reply|respond|review|rewrite|solve"
    "|summari[sz]e|tell|think|translate|use|using|write"
)
_INSTRUCTION = re.compile(
    rf"""
    (?:instructions?|task):\ \S | you\ (?:will\ be|are)\ (?:given|shown|provided) | your\ (?:task|job)\ is
    | (?:you\ are|you're|act\ as)\ (?:an?|the)\ [^.\n]{{0,80}}?
      \b(?:assistant|expert|agent|ai|bot|model|analyst|engineer|tutor|reviewer|writer|specialist)\b
    | (?:please\ )?(?:{_VERBS}|(?:here|below)\ (?:is|are)|here's)[ ]
      (?!of\b|[^\n:]{{0,80}}?(?:[;={{]|::)) [^.\n]{{0,120}}?
      \b(?: following | below | above | provided | attached | context | questions? | step\ by\ step
          | (?:this|these|the|each)\ (?:text|passage|document|transcript|log|code|data|record|file|example)s?
          | (?:this|these|each)\ \w+ (?=[^.\n]{{0,60}}+[.:][ \r]*+$) )\b
    | 请(?:根据|阅读|回答|总结|用) | (?:根据|阅读)(?:以下|下面|下列|上[文面述]) | 你是一 | (?:以下|次)の文
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_DIRECTIVE = re.compile(
    rf"\s*+(?:(?:[-*]|\d[.)]) )?(?:{_VERBS}|please|always|never|do not|don't|only|be|keep|cite"
    r"|if (?:you|the)),? (?!of\b)",
    re.IGNORECASE,
)
_RHETORICAL = re.compile(
    r"(?:and|but|so|or|yet|then|now|still|after all|will|could|might|why not|who kn[oe]ws?|\w+n['’]t)\b"
    r"|what (?:if|about|could|next)\b|.{0,20}\b(?:(?:can|should|are|have|would) (?:we|you)|you think)\b|难道",
    re.IGNORECASE,
)
_QUESTION_LABEL = re.compile(
    rf"(?:^[#* ]*+|(?<=[.!?] )|(?<=。))(?:(?:user|customer)(?:'s)? |my )?(?:{_QUESTIONS})[* ]*+\Z",
    re.MULTILINE | re.IGNORECASE,
)
_INSTRUCTION_HEADING = re.compile(r"#++ (?:instruction|task|system)[: \r]*+\n\s*+(?=\w)", re.IGNORECASE)
_QUESTION_SECTION = re.compile(
    rf"^#++ (?:{_QUESTIONS})[: \r]*+\n\s*+(?P<asked>.++(?:\n[^#\s].*+)*+)(?:\s++#++ (?:{_ANSWERS}):?)?\Z",
    re.MULTILINE | re.IGNORECASE,
)
_AWAITS_ANSWER = re.compile(
    r"""
      \(?[A-Ha-h][.)][ ]                                     # a choice of answers
    | (?:a:[ ]|answer:[ ])? let'?s\ think\ step\ by\ step \W*$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LAST_WORDS = re.compile(r"(?:^|(?<=[.?!] ))[^\n.?!]{1,48}\Z", re.MULTILINE)
_LINE_STOP = re.compile(
    r"""
      [.:!?。：] (?=[ \t\r]*+\n)                            # a line ends in punctuation,
    | [^\s\[{,] (?=[ \t\r]*+\n[ \t\r]*+[\n`~<{\[|])          # or above a blank line, a fence, a tag or data
    """,
    re.VERBOSE,
)
_SENTENCE_STOP, _COLON = re.compile(r"[.:!?](?=\s)|[。：]"), re.compile(r"[:：]")
_NOT_ALONE = re.compile(r"\w{3}[.!?]\s|[。：]|:\s|“[^”]*$")  # a second sentence, a speaker, a quotation
_TO_LAST_BLANK_LINE, _WRITTEN = re.compile(r"(?s:.*)\n[ \t\r]*+\n"), re.compile(r"\S")
_DATA = re.compile(
    r"""
    [=(\]}>|`;\d,\t]                                   # One class first, which is quick to search for. It is:
    (?: (?<==) | (?<=\w\()                             # an assignment or a call,
      | (?<=[\]}>|`;]) $                               # the end of a value, tag, row, fence or statement,
      | (?<=[\d,\t]) (?:[^\d,\t]{0,9}+[\d,\t]){7} )    # or a crowd of digits and delimiters.
    """,
    re.VERBOSE,
)
_JSON_END = re.compile(r"""(?:["\d\]}el]\}\]?|\n[\]}]) (?=[A-Z])""")
"""The last value and bracket of JSON, before a sentence. `true`, `false` and `null` end in "e" or "l"."""
_SENTENCE_END = re.compile(r"[^\W\d]\)?[.!?][\"”’]?$|\d\.$")
_CODE = re.compile(r"^[a-z]|[=;{}\t]|,[^\s\d]|\w\(|\d:\d\d")
"""What a person's sentence seldom has: a lower-case start, operators, a call or a time."""
_TERM = re.compile(r"[\u0e00-\u0e7f\u3040-\ud7a3]{2}|(?<= )[^\s?؟,'’\"\u0e00-\u0e7f\u3040-\ud7a3]{4,6}")
"""Two characters of an unspaced script, or the start of any word but the first, which stands for its stem."""
_QUESTION_MARKS = ("?", "？", "؟")


class Frame(NamedTuple):
    """The spans that are kept unasked, and the question among them."""

    spans: list[tuple[int, int]]
    query: str | None
    pin: Pin = Pin.WITHOUT_QUERY


NO_FRAME = Frame([], None)


class _Ending(NamedTuple):
    """The end of a prompt, in which its closing is looked for."""

    text: str  # the whole source
    start: int  # of all that follows the prompt's instruction
    offset: int  # of `tail` in `text`
    tail: str
    instructed: bool  # whether the prompt opens with an instruction, so that a question is expected


class _Closing(NamedTuple):
    start: int  # in the tail
    query: str | None


def find_frame(text: str, start: int, end: int) -> Frame:
    first = written.start() if (written := _WRITTEN.search(text, start, end)) else end
    heading = _INSTRUCTION_HEADING.match(text, first, end)
    instructed = bool(heading or _INSTRUCTION.match(text, first, end))
    opening = _opening_end(text, heading.end() if heading else first, end) if instructed else start
    offset = max(opening, end - LONGEST_FRAME)
    ending = _Ending(text, opening, offset, text[offset:end].rstrip(), instructed)
    closing, query = _labelled(ending) or _unlabelled(ending) or _Closing(len(ending.tail), None)
    if (
        query
        and not instructed
        and _introduces(text, first, stop := _opening_end(text, first, offset + closing))
    ):
        opening = stop
    spans = [(start, opening), (offset + closing, offset + len(ending.tail))]
    return Frame([(first, last) for first, last in spans if first < last], query)


def question_in(text: str) -> str | None:
    """The last line of a prompt's own words that asks something."""
    for line in reversed(text.splitlines()):
        if (label := LABEL.match(line.lstrip())) and name_of(label).lower() in QUESTIONS:
            line = line.lstrip()[label.end() :]
        elif not any(mark in line for mark in _QUESTION_MARKS):
            continue
        if line.strip():
            return line.strip()
    return None


def _opening_end(text: str, start: int, end: int) -> int:
    """The end of the first line, or failing that sentence, and of the directions that follow it."""
    limit = min(end, start + LONGEST_FRAME)
    line = _LINE_STOP.search(text, start, limit)
    stops = _LINE_STOP if line and line.end() - start < 2 * _SHORT else _SENTENCE_STOP
    for stop in stops.finditer(text, start, limit):
        start = stop.end()
        if not _DIRECTIVE.match(text, start, limit):
            break
    return start


def _introduces(text: str, start: int, end: int) -> bool:
    """Whether `start:end` is a short line that ends a sentence, as an instruction in any language is."""
    line = text[start:end]
    if len(line) > _SHORT or not line[:1].isalpha() or _CODE.search(line):
        return False
    return line[-1] in ".:。：।" and text[end] in "\r\n"


def _labelled(ending: _Ending) -> _Closing | None:
    """The closing that a label shows: an unanswered "Question:", or an "Answer:" that is left open."""
    tail = ending.tail
    if "#" in tail and (section := _QUESTION_SECTION.search(tail)):
        return _Closing(section.start(), section["asked"].strip())
    if ":" not in tail and "：" not in tail:
        return None
    colons = [colon.start() for colon in _COLON.finditer(tail)]
    labels = (_QUESTION_LABEL.search(tail, max(at - 30, 0), at) for at in reversed(colons))
    question = next(filter(None, labels), None)  # the last "Question:"
    if colons[-1] >= len(tail) - len(":**") and (blank := _label_left_open(tail)):
        if example := _last_example(ending, blank):
            return example
        if question:
            return _Closing(question.start(), tail[question.end() + 1 : blank.start()].strip("* \r\n"))
        if name_of(blank).lower() in ANSWERS:
            asked = tail[: blank.start()].rstrip()
            return _unlabelled(ending._replace(tail=asked, instructed=True)) or _Closing(len(asked), None)
    if question and _is_unanswered(ending, question, is_last_label=question.end() == colons[-1]):
        return _Closing(question.start(), tail[question.end() + 1 :].partition("\n")[0].strip("* \r") or None)
    return None


def _label_left_open(tail: str) -> re.Match[str] | None:
    words = _LAST_WORDS.search(tail, max(len(tail) - 50, 0))
    return LABEL.fullmatch(tail, words.start()) if words else None


def _last_example(ending: _Ending, blank: re.Match[str]) -> _Closing | None:
    """If the label that is left `blank` was filled in just above, all since that answer is the question."""
    text, start, offset, tail, _ = ending
    answered = text.rfind("\n" + blank[0], start, offset + blank.start() - 1) - offset
    if answered < 0:
        return None
    first = _paragraph_start(tail[: blank.start()].rstrip())
    if first <= answered:  # no blank line parts the examples
        first = tail.find("\n", answered + 1)
    asked = tail[first : blank.start()].strip()
    return _Closing(first, asked[label.end() :].strip() if (label := LABEL.match(asked)) else asked)


def _is_unanswered(ending: _Ending, question: re.Match[str], *, is_last_label: bool) -> bool:
    """Whether a labelled question ends the text, or only choices and directions follow it."""
    last_line = ending.tail.rpartition("\n")[2]
    if (
        ending.tail.endswith(_QUESTION_MARKS)
        or _AWAITS_ANSWER.match(last_line)
        or _INSTRUCTION.match(last_line)
    ):
        return True
    on_last_line = question.end() >= len(ending.tail) - len(last_line)
    return is_last_label and (on_last_line or bool(ending.instructed and _DIRECTIVE.match(last_line)))


def _unlabelled(ending: _Ending) -> _Closing | None:
    """The last words, if they ask for something."""
    text, start, offset, tail, instructed = ending
    first = _last_words_start(ending)
    asked, above = tail[first:].strip(), tail[:first].rstrip()
    if not above or len(asked) > _SHORT or not asked.lstrip("¿")[:1].isalpha():
        return None
    set_apart = asked.endswith(_QUESTION_MARKS) and tail[len(above) : first].count("\n") > 1
    if _CODE.search(asked) and not set_apart:
        return None
    manual = text[start] == "#" and above[-1] in "`|"  # whose last words follow its last sample
    expected = instructed or (_is_data(above.rpartition("\n")[2]) and not manual)
    if _INSTRUCTION.match(asked) or (expected and _DIRECTIVE.match(asked)):
        return _Closing(first, asked if any(mark in asked for mark in _QUESTION_MARKS) else None)
    if expected and any(mark + " " in asked + " " for mark in _QUESTION_MARKS):
        return _Closing(first, asked)
    if asked.endswith(_QUESTION_MARKS) and _asks_about(text, start, offset + first, asked):
        return _Closing(first, asked)
    return None


def _last_words_start(ending: _Ending) -> int:
    """The last paragraph, or if that is long or holds data its last line, or else its last sentence."""
    tail = ending.tail
    first = _paragraph_start(tail)
    if len(tail) - first > _SHORT or _is_data(tail[first:].rpartition("\n")[0]):
        first = tail.rfind("\n") + 1
    if len(tail) - first > _SHORT and ending.instructed and tail.endswith(_QUESTION_MARKS):
        first = max((stop.end() for stop in _SENTENCE_STOP.finditer(tail, first)), default=0)
    return max((data.end() for data in _JSON_END.finditer(tail, first - 1)), default=first)


def _is_data(line: str) -> bool:
    line = line[-_SHORT:]
    return not _SENTENCE_END.search(line[-5:]) and bool(
        _DATA.search(line) or (len(line) > 3 and line[:4].isspace())
    )


def _paragraph_start(tail: str) -> int:
    return above.end() if (above := _TO_LAST_BLANK_LINE.match(tail)) else 0


def _asks_about(text: str, start: int, end: int, question: str) -> bool:
    """Whether a question stands alone, and a third of its words are in `text[start:end]`."""
    if _RHETORICAL.match(question) or _NOT_ALONE.search(question):
        return False
    terms = _TERM.findall(question)
    found = [term for term in terms if text.find(term, start, end) >= 0]
    telling = len(found) > 1 or any(term.istitle() or len(term) > 5 for term in found)
    return telling and 3 * len(found) >= len(terms)
