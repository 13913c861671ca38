"""From names and options in a config to the steps of an experiment. See config/README.md.

The workflow's schemas check a config's shape. Checked here is what only the code knows: the
names of systems, perturbations and indices, and of their options.
"""

import difflib
import inspect
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from whichway.core.callables import own_options
from whichway.plugins import PluginError
from whichway.plugins.entries import Functions, Registry, with_plugins
from whichway.plugins.wrappers import Plugin
from whichway.studies.experiments.experiment import Method
from whichway.studies.sweep import Options, Step

Config = Mapping[str, Any]
Layer = Mapping[str, Options]

_EVERY_INDEX = "all"
COUPLINGS = ("coupling", "coupling_xy", "coupling_yx")


class ConfigError(ValueError):
    """The config names something that does not exist, or asks for something impossible."""


def registry(config: Config) -> Registry:
    """Return the indices, systems and perturbations that the config can name, with its plug-ins."""
    try:
        return with_plugins(config.get("plugins"))
    except PluginError as error:
        raise ConfigError(str(error)) from error.__cause__


def methods_to_run(listed: Iterable[str], config: Config) -> list[str]:
    """Add the config's plug-in indices to a list of methods, unless it names one of them."""
    names = list(listed)
    plugged = [name for name, one in registry(config).indices.items() if isinstance(one, Plugin)]
    return names if set(names) & set(plugged) else names + plugged


def system(
    name: str, given: Options, couplings: Collection[str], known: Registry, where: str
) -> Step:
    """Return a system with its options, if `couplings` are those that it takes."""
    check_names([name], known.systems, f"{where}.system")
    function = known.systems[name]
    taken = [key for key in COUPLINGS if key in inspect.signature(function).parameters]
    check_names(couplings, taken, where)
    if missing := [key for key in taken if key not in couplings]:
        raise ConfigError(f"{where}: the system {name} needs {missing[0]!r}")
    options, per_cell = own_options(function) | given, dict.fromkeys([*taken, "seed"])
    if fixed := [key for key in per_cell if key in options]:
        raise ConfigError(f"{where}: {fixed[0]!r} differs by cell, so it cannot be an option")
    check_options(given, function, f"{where}.system_options")
    _check_call(function, given | per_cell, where)
    return Step(function, options)


def perturbations(names: list[str], layer: Layer, known: Registry, where: str) -> dict[str, Step]:
    """Return the named perturbations, with their options in `layer`."""
    check_names(names, known.perturbations, where)
    steps = {}
    for name in names:
        function = known.perturbations[name]
        steps[name] = Step(function, own_options(function) | layer.get(name, {}))
        seeded = dict.fromkeys({"seed"} & set(_keywords(function)))
        _check_call(function, steps[name].options | seeded, where)
    return steps


def method(name: str, layers: dict[int, list[Layer]], known: Registry, where: str) -> Method:
    """Return an index, with the options that the layers of each length give it."""
    index = known.indices[name]
    options = {T: own_options(index) | merge(name, index, own) for T, own in layers.items()}
    for given in options.values():
        _check_call(index, given, where)
    return Method(index, options)


def merge(name: str, index: Callable[..., Any], layers: list[Layer]) -> Options:
    """Later layers win, but an option given to an index by name beats any given to all."""
    named, own = _keywords(index), own_options(index)
    options = {
        key: value
        for layer in layers
        for key, value in layer.get(_EVERY_INDEX, {}).items()
        if key in named and key not in own
    }
    for layer in layers:
        options |= layer.get(name, {})
    return {key: options[key] for key in (*named, *options) if key in options}


def check_layer(layer: Layer, indices: Functions, where: str) -> None:
    check_names(layer, [*indices, _EVERY_INDEX], where)
    for name, options in layer.items():
        if name == _EVERY_INDEX:
            named = {key for index in indices.values() for key in _keywords(index)}
            check_names(options, sorted(named), f"{where}.{name}")
        else:
            check_options(options, indices[name], f"{where}.{name}")


def check_options(options: Options, function: Callable[..., Any], where: str) -> None:
    parameters = inspect.signature(function).parameters.values()
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        check_names(options, _keywords(function), where)


def _check_call(function: Callable[..., Any], options: Options, where: str) -> None:
    if isinstance(function, Plugin):
        try:
            function.check(options)
        except PluginError as error:
            raise ConfigError(f"{where}: {error}") from None


def grid(entry: list[float] | Mapping[str, float], where: str) -> list[int]:
    if isinstance(entry, list):
        return sorted({_hundredths(value, where) for value in entry})
    start, stop, step = (_hundredths(entry[key], where) for key in ("start", "stop", "step"))
    if stop < start:
        raise ConfigError(f"{where}: stop is below start")
    return list(range(start, stop + 1, step))


def _hundredths(value: float, where: str) -> int:
    if not math.isfinite(value) or not math.isclose(100 * value, round(100 * value)):
        raise ConfigError(f"{where}: {value} is not a multiple of 0.01")
    return round(100 * value)


def _keywords(function: Callable[..., Any]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [p.name for p in parameters if p.default is not p.empty or p.kind is p.KEYWORD_ONLY]


def check_names(names: Iterable[str], allowed: Collection[str], where: str) -> None:
    for name in names:
        if name not in allowed:
            close = difflib.get_close_matches(str(name), allowed, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"choose from {list(allowed)}"
            raise ConfigError(f"{where}: unknown name {name!r}; {hint}")
