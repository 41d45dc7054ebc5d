"""The command line, as a real process where that matters."""

import json
import os
import socket
import subprocess
import sys

import pytest
from promises import count

from submax.cli import main
from submax.support.hub import hub_home

QUERY = ("-q", "How much is a ticket?")


def run(*arguments, text="", **environment):
    command = [sys.executable, "-m", "submax", *map(str, arguments)]
    return subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", env=os.environ | environment, timeout=300
    )


@pytest.fixture
def path(tmp_path, handbook, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "island.txt").write_text(handbook, "utf-8")
    return "island.txt"


def test_text_goes_to_standard_output_and_a_summary_to_standard_error(handbook):
    done = run("compress", *QUERY, "--budget", 40, text=handbook, LC_ALL="C", PYTHONUTF8="0")
    assert "£18" in done.stdout
    kept, whole = count(done.stdout), count(handbook)
    assert done.stderr == f"submax: kept {kept} of {whole} tokens ({kept / whole:.0%})\n"


def test_json_gives_the_whole_result(path, handbook, capsys):
    assert main(["compress", path, *QUERY, "--ratio", "0.2", "--keep-regex", r"\d+ steps", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["text"].startswith("island.txt\n")
    assert "148 steps" in result["text"]
    assert result["tokens"] == count(result["text"]) <= result["budget"]
    assert all(handbook[span["start"] : span["end"]] in result["text"] for span in result["spans"])


def test_empty_input_gives_empty_output():
    done = run("compress")
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt"),
        (["--ratio", "2"], "(0, 1]"),
        (["--ratio", "0.2", "--budget", "9"], "not allowed with"),
        (["--mode", "quick"], "balanced"),
        (["--tokenizer", "gpt9"], "o200k_base"),
        (["--budget", "9", "--keep", "island"], "raise it to"),
        (["--keep-regex", "("], "not a regular expression"),
        (["--weights", "speed=1"], "token_price"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_status(path, capsys, arguments, message):
    with pytest.raises(SystemExit) as exit:
        sys.exit(main(["compress", path, *arguments]))
    output = capsys.readouterr()
    assert exit.value.code in (1, 2)
    assert output.out == ""
    assert message in output.err
    assert output.err.count("\n") == 1


def test_with_no_hub_and_no_model_the_ways_out_are_named(path, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:  # it takes connections, and never answers
        offline = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        refused = run("compress", path, *QUERY, "--mode", "balanced", **offline, HF_HUB_ETAG_TIMEOUT="1")
        assert refused.returncode == 1
        assert refused.stderr.count("\n") == 1
        assert "HF_HUB_ETAG_TIMEOUT" in refused.stderr
        assert "`submax download`" in refused.stderr
        assert "`--mode fast`" in refused.stderr
        assert run("compress", path, *QUERY, **offline).returncode == 0
        assert run("download", "--mode", "fast", **offline).returncode == 0


def test_a_damaged_cache_is_rebuilt_by_download_and_then_serves_offline(path, tmp_path):
    command = ("compress", path, *QUERY, "--mode", "balanced")
    expected = run(*command).stdout
    (tmp_path / "submax").mkdir()
    for table in hub_home().glob("static-*.npz"):
        (tmp_path / "submax" / table.name).write_bytes(table.read_bytes()[:1000])
    assert run("download", HF_ASSETS_CACHE=str(tmp_path)).returncode == 0
    assert run(*command, HF_ASSETS_CACHE=str(tmp_path), HF_HUB_OFFLINE="1").stdout == expected


def test_help_imports_nothing_heavy():
    done = run("--help", PYTHONPROFILEIMPORTTIME="1")
    assert "compress" in done.stdout
    assert not any(name in done.stderr for name in ("numba", "numpy", "onnxruntime"))
