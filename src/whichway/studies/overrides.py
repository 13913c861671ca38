"""Values from `--config`. Within braces or brackets, Snakemake reads every one as text."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

_WORDS = {"true": True, "True": True, "false": False, "False": False, "null": None, "~": None}


def retype(config: dict[Any, Any], given: Mapping[str, Any]) -> None:
    """Turn the texts that `given` put into `config` into the values that a file would give."""
    for key, value in given.items():
        if isinstance(value, Mapping) and isinstance(config.get(key), dict):
            retype(config[key], value)
        elif key in config and config[key] == value:
            config[key] = _typed(value)
        # A series length, which a file gives as a number.
        if key in config and str(key).isdecimal():
            _merge(config, int(key), config.pop(key))


def _typed(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _typed(one) for key, one in value.items()}
    if isinstance(value, list):
        return [_typed(one) for one in value]
    if not isinstance(value, str):
        return value
    for number in (int, float):
        with suppress(ValueError):
            return number(value)
    return _WORDS.get(value, value)


def _merge(into: dict[Any, Any], key: Any, value: Any) -> None:
    if isinstance(value, dict) and isinstance(into.get(key), dict):
        for inner, one in value.items():
            _merge(into[key], inner, one)
    else:
        into[key] = value
