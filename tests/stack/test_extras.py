import subprocess
import sys
from importlib import import_module

import pytest

import submax
from submax.core.models.named import load

EXTRAS = [
    ("integrations.langchain", "langchain.agents.middleware", "langchain"),
    ("integrations.llamaindex", "llama_index.core.postprocessor.types", "llamaindex"),
    ("integrations.haystack", "haystack", "haystack"),
    ("integrations.litellm", "litellm.integrations.custom_logger", "litellm"),
    ("batch.parquet", "pyarrow", "parquet"),
    ("batch.cluster", "ray", "ray"),
]


@pytest.mark.parametrize(("module", "needed", "extra"), EXTRAS)
def test_a_missing_extra_names_its_install_command(monkeypatch, module, needed, extra):
    monkeypatch.setitem(sys.modules, needed, None)
    monkeypatch.delitem(sys.modules, f"submax.{module}", raising=False)
    with pytest.raises(submax.SubmaxError, match=rf"pip install '\.\[{extra}\]'"):
        import_module(f"submax.{module}")


def test_a_named_model_needs_the_torch_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(submax.SubmaxError, match=r"pip install '\.\[torch\]'"):
        load("CrossEncoder", "any")


def test_the_library_and_a_json_lines_batch_load_no_extra(tmp_path, make_rows, save):
    save(tmp_path / "in.jsonl", make_rows(2))
    script = (
        "import sys, submax.cli\n"
        "assert submax.cli.main(['batch', 'in.jsonl', 'out.jsonl']) == 0\n"
        "print(*sys.modules)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    extras = {needed.partition(".")[0] for _, needed, _ in EXTRAS} | {"langchain_core", "torch"}
    assert extras.isdisjoint(run.stdout.split())
