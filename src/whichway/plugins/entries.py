"""From the key `plugins` of a config to the functions that a study can name."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from whichway.indices import INDICES
from whichway.perturbations import PERTURBATIONS
from whichway.plugins import PluginError
from whichway.plugins.wrappers import IndexPlugin, PerturbationPlugin, SystemPlugin
from whichway.systems import SYSTEMS

Functions = dict[str, Callable[..., Any]]

_KINDS = {"index": IndexPlugin, "system": SystemPlugin, "perturbation": PerturbationPlugin}
# A key under `options`, and the columns of Table 3 that are not perturbations.
_RESERVED = r"all|baseline|length_\d+"


class Registry(NamedTuple):
    """Every function by its name: the built-in ones, and then the plug-ins."""

    indices: Functions
    systems: Functions
    perturbations: Functions


def with_plugins(entries: Any) -> Registry:
    """Import and check each plug-in. An entry that is None has been switched off."""
    if not isinstance(entries or {}, Mapping):
        raise PluginError("plugins: write them as {name: {function: module:function}}")
    found = Registry(dict(INDICES), dict(SYSTEMS), dict(PERTURBATIONS))
    tables = dict(zip(_KINDS.values(), found, strict=True))
    for name, entry in (entries or {}).items():
        if entry is not None:
            try:
                plugin = _plugin(name, entry)
            except PluginError as error:
                raise PluginError(f"plugins.{name}: {error}") from error.__cause__
            tables[type(plugin)][name] = plugin
    return found


def check_name(name: Any) -> None:
    """Refuse a name that could not be told from a built-in, or be a file's name and a label."""
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
        raise PluginError(f"the name {name!r} must be a letter and then letters, digits or _")
    if name in (*INDICES, *SYSTEMS, *PERTURBATIONS) or re.fullmatch(_RESERVED, name):
        raise PluginError(f"the name {name!r} is built in; choose another")


def _plugin(name: Any, entry: Any) -> Any:
    check_name(name)
    if not isinstance(entry, Mapping) or not isinstance(entry.get("function"), str):
        raise PluginError('it needs {function: "module:function"}')
    if unknown := [key for key in entry if key not in ("function", "kind", "options")]:
        raise PluginError(f"unknown key {unknown[0]!r}; choose from function, kind and options")
    kind, options = str(entry.get("kind", "index")), entry.get("options") or {}
    if kind not in _KINDS:
        raise PluginError(f"unknown kind {kind!r}; choose from {list(_KINDS)}")
    try:
        json.dumps({**options}, sort_keys=True)
    except TypeError:
        raise PluginError("options must map names to numbers, text, lists or mappings") from None
    plugin = _KINDS[kind](name, entry["function"], options)
    plugin.check({}, complete=False)
    return plugin
