"""A Hugging Face language model that runs here, on a GPU if there is one."""

from functools import cached_property
from pathlib import Path
from typing import Any

from submax.errors import ModelError, needs_extra
from submax.evaluation.readers import CallError

_LONGEST_PROMPT = 8192
"""For models such as T5 that state no limit, and whose memory grows with the square of the prompt."""


class LocalReader:
    """Decodes greedily, one prompt at a time. The model loads only if a reply is not already stored."""

    concurrency = 1

    def __init__(self, name: str, reply_tokens: int = 256, dtype: str = "auto") -> None:
        self._name, self._reply_tokens, self._dtype = name, reply_tokens, dtype
        files = sorted((str(file.resolve()), file.stat().st_mtime_ns) for file in Path(name).glob("*"))
        self.identity: object = [name, files, reply_tokens, dtype]

    def reply(self, prompt: str) -> str:
        tokenizer, model = self._loaded
        if chat := bool(tokenizer.chat_template):
            message = {"role": "user", "content": prompt}
            prompt = tokenizer.apply_chat_template([message], add_generation_prompt=True, tokenize=False)
        inputs = tokenizer(prompt, add_special_tokens=not chat, return_tensors="pt", verbose=False)
        tokens, echoes = inputs.input_ids.shape[1], not model.config.is_encoder_decoder
        room = getattr(model.config, "max_position_embeddings", _LONGEST_PROMPT) - echoes * self._reply_tokens
        if tokens > room:  # cutting it short would pass a different prompt off as this one
            raise CallError(f"the prompt is longer than the {room:,} tokens that {self._name} has room for")
        try:
            output = model.generate(
                inputs.input_ids.to(model.device),
                attention_mask=inputs.attention_mask.to(model.device),
                max_new_tokens=self._reply_tokens,
                do_sample=False,
                pad_token_id=tokenizer.pad_token_id or tokenizer.eos_token_id,
            )
        except RuntimeError as error:  # PyTorch's word for most things, lack of memory among them
            raise CallError(str(error).partition("\n")[0]) from error
        reply = output[0, tokens if echoes else 1 :].tolist()  # a decoder of its own opens with a start token
        if len(reply) >= self._reply_tokens and reply[-1] not in _end_tokens(tokenizer, model):
            raise CallError(f"its reply was cut off at {self._reply_tokens:,} tokens: raise --reply-tokens")
        return str(tokenizer.decode(reply, skip_special_tokens=True))

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        with needs_extra("torch"):
            import torch
            import transformers

        library: Any = transformers
        library.logging.set_verbosity_error()
        library.logging.disable_progress_bar()
        try:
            try:
                tokenizer, model = self._load(library, local_files_only=True)
            except OSError:  # so the hub is asked only for what is not yet here
                tokenizer, model = self._load(library, local_files_only=False)
        except Exception as error:  # the hub's, the library's or the file system's
            raise ModelError(
                f"could not load the reader {self._name} ({type(error).__name__}): "
                "give a Hugging Face language model's name or folder, or add --endpoint URL"
            ) from error
        return tokenizer, model.to("cuda" if torch.cuda.is_available() else "cpu")

    def _load(self, library: Any, local_files_only: bool) -> tuple[Any, Any]:
        where = {"local_files_only": local_files_only, "trust_remote_code": False}
        two_part = library.AutoConfig.from_pretrained(self._name, **where).is_encoder_decoder
        kind = library.AutoModelForSeq2SeqLM if two_part else library.AutoModelForCausalLM
        model = kind.from_pretrained(self._name, dtype=self._dtype, **where)
        return library.AutoTokenizer.from_pretrained(self._name, **where), model


def _end_tokens(tokenizer: Any, model: Any) -> list[int]:
    ends = model.generation_config.eos_token_id
    return [tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])]
