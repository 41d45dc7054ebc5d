import json
import pickle

import numpy as np
import pytest
from promises import assert_promises

import submax
from submax.cli import main
from submax.core.models.named import NamedModel, load

torch = pytest.importorskip("torch")
sentence_transformers = pytest.importorskip("sentence_transformers")

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
QUERY = "Who designed the lighthouse?"


def test_names_give_the_result_of_the_loaded_models(handbook):
    named = submax.Compressor(encoder=ENCODER, reranker=RERANKER)
    result = named.compress(handbook, QUERY, budget=120)
    assert_promises(handbook, result)
    encoder, reranker = load("SentenceTransformer", ENCODER)[0], load("CrossEncoder", RERANKER)[0]
    assert result == submax.compress(handbook, QUERY, budget=120, encoder=encoder, reranker=reranker)
    assert len(pickle.dumps(named)) < 500


def test_outputs_keep_the_order_of_texts_of_any_length():
    texts = ["Puffins nest here in May. " * 9, "Marlowe designed the lighthouse.", "Odd \ud800"]
    vectors = NamedModel(ENCODER).encode([*texts, QUERY])
    assert np.argmax(vectors[:-1] @ vectors[-1]) == 1
    assert np.argmax(NamedModel(RERANKER).predict([(QUERY, text) for text in texts])) == 1


def test_rows_do_not_depend_on_their_neighbours(handbook):
    compressor, contexts = submax.Compressor(encoder=ENCODER), [handbook[:900], handbook[900:1500]]
    together = compressor.compress_many(contexts, QUERY, ratio=0.4, workers=2)
    assert list(together) == [compressor.compress(context, QUERY, ratio=0.4) for context in contexts]


def test_the_flags_name_the_models(handbook, tmp_path, capsys):
    (tmp_path / "a.txt").write_text(handbook[:900], "utf-8")
    command = ["compress", str(tmp_path / "a.txt"), "-q", QUERY, "--budget", "120", "--json"]
    assert main([*command, "--encoder", ENCODER, "--reranker", RERANKER]) == 0
    assert 0 < json.loads(capsys.readouterr().out)["tokens"] <= 120
    for flag in ("--encoder", "--reranker"):
        assert main([*command, flag, str(tmp_path)]) == 1
        assert f"could not load {tmp_path}" in capsys.readouterr().err


def test_cuda_gets_half_precision(monkeypatch):
    """With no card to hand, the model is asked for on CUDA but built on the CPU."""
    build, devices = sentence_transformers.SentenceTransformer, []

    def on_cpu(name, device, **options):
        devices.append(device)
        return build(name, device="cpu", **options)

    full = NamedModel(ENCODER).encode([QUERY])
    with monkeypatch.context() as patch:
        patch.setattr(torch.cuda, "is_available", lambda: True)
        patch.setattr(sentence_transformers, "SentenceTransformer", on_cpu)
        model, _ = load.__wrapped__("SentenceTransformer", ENCODER)
    assert devices == ["cuda"]
    assert {weights.dtype for weights in model.parameters()} == {torch.float16}
    assert np.allclose(model.encode([QUERY]), full, atol=5e-3)
