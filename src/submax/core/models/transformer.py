"""A sentence transformer on ONNX Runtime."""

import os
from functools import lru_cache
from pathlib import Path

import numpy as np

from submax.core.jit import Floats
from submax.core.models.files import ModelFiles, model_files
from submax.core.text.tokens import load_tokenizer
from submax.errors import ModelError
from submax.support.unicode import encodable

MOST_TOKENS = 128
_BATCH = 8


class Transformer:
    """Mean-pools a BERT-style network. Quantised output depends on batch mates, so calls share no batch."""

    def __init__(self, files: ModelFiles) -> None:
        silent = os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1") != "0"
        import onnxruntime

        if silent:  # the variable is read only as the runtime loads, which the caller may have done already
            onnxruntime.disable_telemetry_events()
        self.tokenizer = load_tokenizer(files.tokenizer.read_text("utf-8", "replace"))
        self.tokenizer.enable_truncation(MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry(
            "session.force_spinning_stop", "1"
        )  # leave the cores idle between calls
        try:
            self._session = onnxruntime.InferenceSession(files.network, options, ["CPUExecutionProvider"])
        except Exception as error:  # its errors share no narrower base
            raise ModelError(f"{files.network} is not an ONNX model: delete it and fetch it again") from error
        self._inputs = [node.name for node in self._session.get_inputs()]

    def encode(self, texts: list[str], /) -> Floats:
        rows = [row.ids for row in self.tokenizer.encode_batch_fast(list(map(encodable, texts)))]
        order = np.argsort(
            [len(row) for row in rows], kind="stable"
        )  # like lengths together need little padding
        batches = [
            self.pool([rows[i] for i in order[at : at + _BATCH]]) for at in range(0, len(rows), _BATCH)
        ]
        return np.concatenate(batches)[np.argsort(order)]

    def pool(self, rows: list[list[int]]) -> Floats:
        """The mean of the last layer, for each row of token ids."""
        lengths = np.array([len(row) for row in rows])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(rows)
        feed = {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        pooled: Floats = states.mean(axis=1, where=mask[:, :, None])
        return pooled


@lru_cache(maxsize=2)
def transformer(folder: Path | None) -> Transformer:
    return Transformer(model_files(folder))
