"""Haystack: a component for pipelines."""

import re
from dataclasses import asdict, replace
from operator import attrgetter
from typing import Any, Self, cast

from submax import Compressor, Every, InputError, Span, Weights
from submax.compressor import Settings
from submax.errors import needs_extra
from submax.integrations.documents import DocumentAdapter, Metadata
from submax.options import Rule

with needs_extra("haystack"):
    from haystack import Document, component, default_to_dict


@component
class SubmaxCompressor(DocumentAdapter):
    """Keeps what bears on the query, within one budget for all the documents."""

    def warm_up(self) -> None:
        self._compressor.warm_up()

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document], query: str | None = None) -> dict[str, list[Document]]:
        return {"documents": self._survivors(documents, query, attrgetter("content", "meta"), _copy)}

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(
            self,
            ratio=self._ratio,
            budget=self._budget,
            keep=list(map(_rule_as_data, self._keep)),
            kind=self._kind,
            title_key=self._title_key,
            compressor=_as_data(self._compressor),
        )

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """Also reads the forms that people write by hand: a mode, and strings to keep."""
        options = dict(data.get("init_parameters", {}))
        if isinstance(keep := options.get("keep"), list):
            options["keep"] = [_rule_from_data(item) if isinstance(item, dict) else item for item in keep]
        if isinstance(settings := options.get("compressor"), dict):
            options["compressor"] = _from_data(settings)
        return cls(**options)


def _copy(document: Document, text: str, metadata: Metadata) -> Document:
    return replace(document, content=text, meta=metadata)


def _rule_as_data(rule: Rule) -> dict[str, object]:
    if isinstance(rule, Span):
        return {"span": list(rule)}
    return {"every": rule.name} if isinstance(rule, Every) else {"pattern": rule.pattern, "flags": rule.flags}


def _rule_from_data(data: dict[str, Any]) -> Rule:
    if "span" in data:
        return Span(*data["span"])
    return Every[data["every"]] if "every" in data else re.compile(**data)


def _as_data(compressor: Compressor) -> dict[str, object]:
    data: dict[str, object] = {}
    for name, value in compressor.settings.items():
        if not isinstance(value, str | Weights | None):
            raise InputError(f"a pipeline cannot save this {name}: give the compressor its name or path")
        data[name] = asdict(value) if isinstance(value, Weights) else value
    return data


def _from_data(data: dict[str, Any]) -> Compressor:
    settings = {name: Weights(**value) if isinstance(value, dict) else value for name, value in data.items()}
    return Compressor(**cast(Settings, settings))
