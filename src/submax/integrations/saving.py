"""An adapter's options as JSON data, for the frameworks that save their pipelines."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, cast

from submax import Compressor, Every, InputError, Span, Weights
from submax.compressor import Settings
from submax.options import Rule


def as_data(options: Mapping[str, Any]) -> dict[str, Any]:
    keep = list(map(_rule_as_data, options["keep"]))
    return {**options, "keep": keep, "compressor": _settings_as_data(options["compressor"])}


def from_data(data: Mapping[str, Any]) -> dict[str, Any]:
    """Also reads a mode in place of the compressor's settings, as people write it by hand."""
    options = dict(data)
    if isinstance(keep := options.get("keep"), list):
        options["keep"] = [_rule_from_data(item) if isinstance(item, dict) else item for item in keep]
    if isinstance(settings := options.get("compressor"), dict):
        options["compressor"] = _compressor_from_data(settings)
    return options


def _rule_as_data(rule: Rule) -> str | dict[str, object]:
    if isinstance(rule, str):
        return rule
    if isinstance(rule, Span):
        return {"span": list(rule)}
    return {"every": rule.name} if isinstance(rule, Every) else {"pattern": rule.pattern, "flags": rule.flags}


def _rule_from_data(data: dict[str, Any]) -> Rule:
    if "span" in data:
        return Span(*data["span"])
    return Every[data["every"]] if "every" in data else re.compile(**data)


def _settings_as_data(compressor: Compressor) -> dict[str, object]:
    data: dict[str, object] = {}
    for name, value in compressor.settings.items():
        if not isinstance(value, str | Weights | None):
            raise InputError(f"a pipeline cannot save this {name}: give the compressor its name or path")
        data[name] = asdict(value) if isinstance(value, Weights) else value
    return data


def _compressor_from_data(data: dict[str, Any]) -> Compressor:
    settings = {name: Weights(**value) if isinstance(value, dict) else value for name, value in data.items()}
    return Compressor(**cast(Settings, settings))
