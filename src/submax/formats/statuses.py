"""What one line of a test, build or lint run reports, by the words and marks that such tools share."""

import re
from enum import IntEnum

from submax.formats.terminal import CODES


class Status(IntEnum):
    OTHER = 0
    SOURCE = 1
    """A quoted line of code, or of a difference. Its words are not the tool's."""
    TITLE = 2
    """A name between rules, such as `==== FAILURES ====`."""
    PLACE = 3
    """A message that starts with a file and a line."""
    LOGGED = 4
    """A message that the program under test logged."""
    FAILURE = 5
    TALLY = 6
    """A count of results, or a verdict."""
    WARNING = 7
    PASS = 8
    STEP = 9
    """Progress: a test starts, a file is compiled, a package is fetched."""
    HEADING = 10
    """The name of a file or a suite, above lines that did not fail. Only its neighbours can tell."""


_LEVEL = "(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL|SEVERE)"
MESSAGE = rf"""
      (?=(?:[^\d\n]{{0,20}}+\d{{1,8}}+){{1,8}}?(?:(?<=\d{{6}})|:\d\d:\d))
        [^\n|\t;"'{{(<]{{1,64}}? (?:\|\ )?                                     # a time and a level
        (?<=[\ \[]) (?: {_LEVEL}[\ \]:] | (?<=\[)[a-z]{{4,6}}\]\  | level=\w )
    | \[?{_LEVEL} (?: \] | :\S | :?\ ++\S++\ \S )                                 # a level first
    | (?:ts|time)=(?:"[^"\n]*+"|\S++)\ level=                                     # logfmt
    | [A-Z][a-z]{{2}}\ [\ \d]\d\ \d\d:\d\d:\d\d\ \S++\ [^:\n]{{1,60}}:\           # syslog
    | [IWEF]\d{{4}}\ \d\d:\d\d:\d\d\.                                             # glog
"""
"""How a message starts that a program logged."""

_PLACE = r"[^\s:(]++(?::\d++){1,2}:? | [^\s:(]++\(\d++(?:,\d++)?\):"
_ORIGIN = rf"(?: (?:{_PLACE} | \d++:\d++ | [\w./+-]++: | npm) \ ++(?:-\ )? )?"  # what precedes a severity
_FAILED = r"(?: [✗✘✖✕×●❌⨯] | not\ ok\b | E\ \  | (?:---\ |\[\ *+)?(?:FAIL(?:ED|URE)?|ERROR|FATAL)\b )"
_RESULTS = r"(?:passed|passing|failed|failing|failures?|errors?|warnings?|problems?|offenses?|issues?)"
_PERCENT = r"\ *+\[\ *+\d++%\]"
_PATTERNS = {
    Status.SOURCE: r"[>❯]?\ *+\d*+\ *+[|│] | [-+]\  | >\ \  | [\^~]++$",
    Status.PASS: rf"""
          [✓✔√✅] | ok(?:\ ++\d|\s++\S++\s++(?:[\d.]++s|\()|$) | \[\ *+(?:OK|PASS)\ *+\]
        | (?:---\ |\[gw\d++\]\ (?:\[.{{4}}\]\ )?)?PASS(?:ED)?:?\ \ ?+[\w./] | Passed\ \S++\ \[
        | (?!{_FAILED}) (?: \S++\ [.s]++{_PERCENT}$ | \.{{3,}}+(?:{_PERCENT})?$       # a dot for each test
            | (?=.*PASSED)(?=\S*?(?:::|//|[Tt]est)|.*\ >\ )                           # a mark after the name
              .*PASSED(?<=\ PASSED)(?<![:=]\ PASSED)(?:{_PERCENT}|\ in\ [\d.]++s)?$
            | .*\.\.\ *+(?:ok|OK|Passed|passed)(?:\ ++[(\d].{{0,12}})?$ | \S++\ =\ [\d.]++\ s\ =\ \.$ )
    """,
    Status.STEP: r"""
          ===\ (?:RUN|CONT|PAUSE|NAME)\b | \[\ RUN\ ++\] | \#\ Subtest: | ▶           # a test starts
        | Start\ ++\d++: | 1\.\.\d++$
        | \[\ *+\d++(?:%|/\d++)\]\ (?!.*(?:FAIL|ERROR|[Ee]rror:)) | [━█]{3}           # a count of steps
        | >\ Task\ :\S++(?:\ (?!FAILED)\S++)?$
        | (?:go:\ )?(?: [Dd]ownload(?:ing|ed) | Compiling | Checking | Collecting | Building | Fetching
            | Installing | Linking | Unpacking | Resolving | Preparing | Using\ cached | Setting\ up
            | Requirement\ already\ satisfied: )                                      # work on a file
          (?:\ from\ \S++)?\ (?=.*\w[./_=-]\w|[\w-]++$)(?!.*(?i:fail|error)(?:ed)?\b)
        | (?:\S*[/-])?(?:cc|gcc|[cg]\+\+|clang(?:\+\+)?)\ (?:.*\ )?-[co]\             # a compiler's command
        | (?:CC|CXX|LD|AR)\ ++\S++$
    """,
    Status.LOGGED: rf"(?={MESSAGE})(?!\[WARN|WARNING:\ |.{{0,64}}?\b(?:ERROR|FATAL|CRITICAL|SEVERE)\b)",
    Status.WARNING: rf"""
          {_ORIGIN} (?: \[WARN(?:ING)?\] | ⚠ | [CRW]\d{{3,4}}+:?\  | \^\S*+\ \w++\ \((?:warning|info|style)\)
            | (?:\w*Warning|warning|warn)(?:[:\[]|\ \ |\ [A-Z]++\d|\ deprecated) )
        | (?:---\ )?SKIP | [○↓]\  | \S++\ (?:SKIPPED|XFAIL)\b | .*\.\.\.\ (?:skipped|ignored)\b
    """,
    Status.TALLY: rf"""
          (?= [^\d\n]{{0,40}}+\d++%?\ (?:tests?\ )?{_RESULTS}\b(?!\ [a-hj-z]\w*+\ [a-z]++\ [a-z])
            | \d++\ (?:tests?|examples?|runs?|specs?),\ \d | .*Fail(?:ures|ed):\ ++\d )
          (?!.*(?:Error(?!s)|assert\b))                                               # counts
        | [\#ℹ]\ (?:tests|pass|fail)\ ++\d | Ran\ \d++\ tests?\b | \[\ ++PASSED\ ++\]\ \d
        | (?:OK|PASS|FAIL(?:ED)?)(?:\ \(.*\))?$                                       # verdicts
        | (?i:build|result:|compilation)\ (?i:succe|fail|pass) | Success:\ no\  | All\ (?:checks|tests)\b
        | Successfully\ (?:installed|built)\  | Finished\ \S++\ .*target
    """,
    Status.FAILURE: rf"""
          {_FAILED} | \d++\)\ \S | _{{3,}}+\ \S.*\ _{{3}} | \#\ ++Failed\  | Failed\ \S++\ \[
        | Traceback\ \( | panic: | \^\S*+\ \w++\ \(error\)
        | {_ORIGIN} (?: (?:fatal\ )?error(?:[:\[]|\ \ |\ [A-Z]++\d|\ code\b) | ERR! | \*\*\*\  | Failure$
            | (?:[\w$]++\.)*+\w*(?:Error|Exception)(?::|\ \[|$)                       # an exception
            | [A-Z]{{1,4}}+\d{{3,4}}+:?\ (?=[^\d\s]) )                                # a linter's rule
        | .*FAIL(?<=[ *]FAIL)(?:ED|URE)?\b | .*ERROR(?<=[ *]ERROR)\b | .*\*Failed   # anywhere in the line
        | .*panicked\ at\  | .*undefined\ reference | .*Segmentation\ fault
    """,
    Status.TITLE: r"[=⎯─-]{3,}+\ [^=⎯─].*\ [=⎯─-]{3}",
    Status.PLACE: rf"(?=\S*\.[a-zA-Z])(?:{_PLACE})(?:\s|$)",
}
"""In the order in which they are tried, so that a test that passed may have "error" in its name."""
_STATUS = re.compile(
    "|".join(f"(?P<{status.name}>{pattern})" for status, pattern in _PATTERNS.items()), re.VERBOSE
)
_BY_NAME: dict[str | None, Status] = {None: Status.OTHER} | {status.name: status for status in Status}
_PREFIX = re.compile(r"(?:\d{4}-\d\d-\d\dT[\d:.]++Z |#\d++ \d++\.\d++ )?(?:\[INFO\](?: |$))?")
"""What a CI service, Docker or Maven puts before each line."""
_WIDTH = 300


def read_line(line: str) -> tuple[Status, int, str]:
    """A line's status, its indentation, and its text without colours, prefix and indentation."""
    if "\x1b" in line:
        line = CODES.sub("", line)
    if line[:1] in "2#[" and (prefix := _PREFIX.match(line)):
        line = line[prefix.end() :]
    bare = line.lstrip()
    indent, bare = len(line) - len(bare), bare.rstrip()
    if len(bare) > _WIDTH:
        bare = f"{bare[: _WIDTH - 40]} {bare[-39:]}"
    found = _STATUS.match(bare)
    return _BY_NAME[found and found.lastgroup], indent, bare
