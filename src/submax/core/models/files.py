"""Where a model's files are."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from submax.errors import ModelError
from submax.support.hub import fetch

REPO = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"

_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_ADVICE = "run `submax download` where there is a network, or use `--mode fast`, which needs no model"


class ModelFiles(NamedTuple):
    network: Path
    tokenizer: Path


def model_files(folder: Path | None) -> ModelFiles:
    """The files in `folder`, or those of the default model, downloaded if need be."""
    if folder is None:
        names = (_NETWORKS[0], "tokenizer.json")
        return ModelFiles(*(fetch(REPO, name, revision=REVISION, advice=_ADVICE) for name in names))
    network = next((folder / name for name in _NETWORKS if (folder / name).is_file()), None)
    if network is None or not (folder / "tokenizer.json").is_file():
        raise ModelError(
            f"{folder} is not a model folder: it needs tokenizer.json and one of {', '.join(_NETWORKS)}"
        )
    return ModelFiles(network, folder / "tokenizer.json")


def fingerprint(folder: Path | None) -> str:
    """A name that changes whenever the model does."""
    if folder is None:
        return REVISION
    return hashlib.sha256(b"".join(path.read_bytes() for path in model_files(folder))).hexdigest()[:40]
