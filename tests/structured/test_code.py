"""Code: cut on syntax, so that what is kept still compiles or parses."""

import inspect
import random
import re
import sys
import textwrap
from pathlib import Path

import pytest
from promises import compress

import submax
from submax.formats import braces

SIMPLE = [
    "total = total + 1  # else:",
    "text = '''\nelse:\n  # not a comment\n'''",
    "print(total,\n'(',\n\n  text)",
    "total = 1 + \\\n2",
    "# a remark\npass",
    "# " + "long remark " * 30 + "\ntotal = 0",
    "if total: pass\nelse: total = 2",
    'match = case = {\'a:\': "\\""}',
]
COMPOUND = [
    "if total:\n{}\nelif text:\n{}\n# why\nelse:\n{}",
    "try:\n{}\nexcept (KeyError,\nValueError):\n{}\nfinally:\n{}",
    "for item in text:\n{}\n    continue\nelse:\n{}",
    "@first\n\n@second(1)\nasync def work(a,\nb):\n    '''Works.'''\n{}\n    await a",
    "class Thing:\n{}\n\n    def method(self):\n        return 1",
    "def outer():\n{}\n    seen = 0\n{}\n"
    "    def inner():\n        nonlocal seen\n        seen += 1\n    return inner",
]
MATCH = "match total:\n    case 1:\n{}\n    case 2: pass\n    case _:\n{}"


def any_statement(rng, depth=0):
    if rng.random() < 0.3 + 0.2 * depth:
        return rng.choice(SIMPLE)
    form = rng.choice([*COMPOUND, MATCH])
    bodies = ("\n".join(any_statement(rng, depth + 1) for _ in range(rng.randint(1, 3))) for _ in range(3))
    return form.format(*(textwrap.indent(body, " " * (8 if form == MATCH else 4)) for body in bodies))


def squeeze(text, query=None, ratio=0.3, **options):
    try:
        return compress(text, query, ratio=ratio, mode="fast", **options).text
    except submax.BudgetError as error:
        return compress(text, query, budget=error.least_budget, mode="fast", **options).text


def assert_lines_add_up(output, source):
    lines, at = source.rstrip().splitlines(), 0
    for line in output.rstrip().splitlines():
        if omitted := re.search(r"\[… (\d+) lines? omitted\]$", line):
            at += int(omitted[1])
        else:
            assert line == lines[at]
            at += 1
    assert at == len(lines)


def test_any_python_still_compiles():
    for rng in map(random.Random, range(200)):
        head = ['"""A program."""', "from __future__ import annotations", "import os"]
        program = "\n\n".join([*head, *(any_statement(rng) for _ in range(4))]) + "\n"
        program = program.replace("\n", rng.choice(["\n", "\r\n"]))
        compile(program, "source", "exec")
        output = squeeze(
            program, rng.choice([None, "nonlocal", "await", "annotations"]), rng.uniform(0.05, 0.9)
        )
        compile(output, "output", "exec")
        assert_lines_add_up(output, program)


@pytest.mark.parametrize("ratio", [0.1, 0.3])
def test_real_python_still_compiles(ratio):
    for path in [*sorted(Path(submax.__file__).parent.glob("units/*.py"))[1:], Path(inspect.__file__)]:
        compile(squeeze(path.read_text("utf-8"), ratio=ratio), path, "exec")


def test_a_method_brings_its_class_and_its_decorator():
    methods = (f"    @cached\n    def part{k}(self):\n        return {k}\n" for k in range(30))
    text = compress("class Engine(Base):\n" + "\n".join(methods), "part17", budget=48, mode="fast").text
    assert text == (
        "class Engine(Base):\n    ...  # [… 68 lines omitted]\n"
        "    @cached\n    def part17(self):\n        return 17\n    # [… 48 lines omitted]"
    )


FUNCTIONS = {
    "javascript": (
        "import fs from 'fs';\n\nexport class Engine {\n%s}\n",
        """\
  // Part N.
  partN(a) {
    if (a) {
      log(`N
}`);
    } else {
      a = [
        N,
      ];
    }
    return a;
  }
""",
    ),
    "typescript": (
        "import fs from 'fs';\n\nexport class Engine {\n%s}\n",
        """\
  @bound
  partN(a: number): number {
    try {
      log(N);
    }
    catch (e) {
      throw e;
    }
    return a;
  }
""",
    ),
    "go": (
        "package main\n\nfunc Engine(a int) {\n%s}\n",
        """\
\tswitch partN(a) {
\tcase N:
\t\tlog(`N
}`)
\tdefault:
\t\tif a > N {
\t\t\treturn
\t\t}
\t}
""",
    ),
    "rust": (
        "use std::fmt;\n\nimpl Engine {\n%s}\n",
        """\
    /// Part N.
    #[inline]

    fn partN(&self, a: u8) -> u8 {
        match a {
            N => 1,
            _ => {
                log("N
}");
                2
            }
        }
    }
""",
    ),
    "java": (
        "package app;\n\npublic class Engine {\n%s}\n",
        """\
    /**
     * Part N.
     */
    @Override
    public int partN(int a)
    {
        do {
            a += N;
        } while (a < 9);
        return a;
    }
""",
    ),
}


def program_in(language, parts):
    frame, part = FUNCTIONS[language]
    return frame % "\n".join(part.replace("N", str(k)) for k in range(parts))


@pytest.mark.parametrize("language", FUNCTIONS)
def test_other_languages_are_recognised_and_still_parse(language):
    pytest.importorskip("tree_sitter")
    for parts in (2, 4, 30):
        program = program_in(language, parts)
        for ratio in (0.2, 0.35, 0.5, 0.65, 0.8):
            output = squeeze(program, "part1", ratio)
            assert braces._parse(output.encode(), language), output
            assert_lines_add_up(output, program)
    assert "// [… " in output
    assert re.search(r"Engine.*\{\n(.|\n)*part1\(", output)


def test_without_the_extra_code_is_cut_at_lines_and_blocks(monkeypatch):
    monkeypatch.setitem(sys.modules, "tree_sitter", None)
    program = program_in("java", 30)
    output = squeeze(program, "part17", 0.1)
    assert "public class Engine {" in output
    assert FUNCTIONS["java"][1].replace("N", "17").partition("@Override\n")[2] in output
    assert output.count("{") == output.count("}")
    assert "// [" not in output
    assert_lines_add_up(output, program)


def test_a_file_name_tells_the_language():
    ruby = "class Engine\n" + "\n".join(f"  def part{k}\n    puts {k}\n  end\n" for k in range(30)) + "end\n"
    text = compress([submax.Document(ruby, "engine.rb")], "part17", budget=42, mode="fast").documents[0].text
    assert text == (
        "class Engine\n  [… 68 lines omitted]\n  def part17\n    puts 17\n  end\n  [… 48 lines omitted]\nend"
    )


@pytest.mark.parametrize("language", ["python", *FUNCTIONS])
@pytest.mark.parametrize("fault", ["x = (1,\n", "x = '''\n", "      }\n)\n", "\ud800\x00 = \\"])
def test_malformed_code_is_cut_at_whole_lines(language, fault):
    program = "".join(f"value{k} = load({k})\n" for k in range(60)) + fault
    assert_lines_add_up(squeeze(program, kind=language), program)


def test_code_on_one_huge_line_leaves_something_to_choose():
    program = "".join(f"var a{k}=f({k});" for k in range(6000))
    assert "a4321=" in submax.compress(program, "a4321", budget=600, kind="javascript", mode="fast").text


def test_every_code_pins_fenced_and_bare_code():
    fenced, bare = "```sh\nmake all\nmake install\n```", program_in("java", 3)
    prose = " ".join(f"Ferry {k} left on time." for k in range(200))
    result = compress([f"{prose}\n\n{fenced}", bare], "ferry", ratio=0.3, keep=submax.Every.CODE, mode="fast")
    assert fenced in result.text
    assert bare.strip() in result.text
    assert not result.warnings


def test_an_opening_comment_is_no_heading():
    parts = (f"def part{k}():\n    return '''\n<a>\n{k}\n</a>\n'''\n" for k in range(30))
    compile(squeeze("# Tests of the parser\n\nimport copy\n\n" + "\n".join(parts)), "output", "exec")


@pytest.mark.parametrize("title", [None, "app.toml"])
def test_a_setting_brings_its_section(title):
    settings = ["".join(f"limit_{j} = {100 * k + j}\n" for j in range(60)) for k in range(3)]
    config = "\n".join(f"[server.node{k}]\n{lines}" for k, lines in enumerate(settings))
    text = compress([submax.Document(config, title)], "limit_30 130", budget=130, mode="fast").text
    assert re.findall(r"node\d", text[: text.index("limit_30 = 130")])[-1] == "node1"
