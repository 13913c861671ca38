"""From a config to experiments. See config/README.md.

The workflow's schema checks the config's shape. Checked here is what only the code knows: the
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
from whichway.studies.paper.experiment import Experiment, Method, Options, Override, Step

Config = Mapping[str, Any]
Layer = Mapping[str, Options]

_EVERY_INDEX = "all"
_COUPLINGS = ("coupling", "coupling_xy", "coupling_yx")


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


def experiments(config: Config) -> dict[str, Experiment]:
    """Return the experiments that the study runs. Those that it leaves out are checked too."""
    known = registry(config)
    _known(config["methods"], known.indices, "methods")
    _check_layer(config["options"], known.indices, "options")
    _known(config["perturbation_options"], known.perturbations, "perturbation_options")
    for name, options in config["perturbation_options"].items():
        _check_options(options, known.perturbations[name], f"perturbation_options.{name}")
    defined = {name: _experiment(name, config, known) for name in config["experiments"]}
    chosen = config.get("only", list(defined))
    _known(chosen, defined, "only")
    wanted = {name: found for name, found in defined.items() if name in chosen and found.methods}
    if not wanted:
        raise ConfigError("methods: none of them is among the `methods` of a chosen experiment")
    return wanted


def _experiment(name: str, config: Config, known: Registry) -> Experiment:
    entry, where = config["experiments"][name], f"experiments.{name}"
    _known([entry["system"]], known.systems, f"{where}.system")
    function, given = known.systems[entry["system"]], entry.get("system_options", {})
    couplings = [key for key in _COUPLINGS if key in inspect.signature(function).parameters]
    _known((key for key in _COUPLINGS if key in entry), couplings, where)
    for key in couplings:
        if key not in entry:
            raise ConfigError(f"{where}: the system {entry['system']} needs {key!r}")
    system = Step(function, own_options(function) | given)
    per_cell = dict.fromkeys([*couplings, "seed"])
    if fixed := [key for key in per_cell if key in system.options]:
        raise ConfigError(f"{where}: {fixed[0]!r} differs by cell, so it cannot be an option")
    _check_options(given, function, f"{where}.system_options")
    _check_call(function, given | per_cell, where)

    _known(entry.get("perturbations", []), known.perturbations, f"{where}.perturbations")
    perturbations = {}
    for key in entry.get("perturbations", []):
        function = known.perturbations[key]
        options = own_options(function) | config["perturbation_options"].get(key, {})
        seeded = dict.fromkeys({"seed"} & set(_keywords(function)))
        _check_call(function, options | seeded, f"{where}.perturbations")
        perturbations[key] = Step(function, options)
    runs = entry.get("runs", config["runs"])
    return Experiment(
        name=name,
        system=system,
        lengths=sorted(map(int, entry["T"])),
        hundredths={key: _grid(entry[key], f"{where}.{key}") for key in couplings},
        runs=sorted(map(int, runs)) if isinstance(runs, list) else list(range(int(runs))),
        perturbations=perturbations,
        perturbation_seed_step=int(config["perturbation_seed_step"]),
        methods=_methods(entry, config, known.indices, where),
        shard_points=int(config["shard_points"]),
    )


def _methods(entry: Config, config: Config, indices: Functions, where: str) -> dict[str, Method]:
    allowed = methods_to_run(entry.get("methods", config["methods"]), config)
    _known(allowed, indices, f"{where}.methods")
    chosen = [name for name in methods_to_run(config["methods"], config) if name in allowed]
    _check_layer(entry.get("options", {}), indices, f"{where}.options")
    # A merged config cannot lose a key, so null stands for a dropped one.
    by_length = {str(T): layer for T, layer in entry.get("options_at_T", {}).items() if layer}
    lengths = sorted(map(int, entry["T"]))
    for key, layer in by_length.items():
        if key not in map(str, lengths):
            raise ConfigError(
                f"{where}.options_at_T: {key} is not among T = {lengths}; "
                "correct it, or set it to null to drop it"
            )
        _check_layer(layer, indices, f"{where}.options_at_T.{key}")
    layers = {
        T: [config["options"], entry.get("options", {}), by_length.get(str(T), {})] for T in lengths
    }
    special = _overrides(entry, indices, f"{where}.overrides")
    methods = {}
    for name in chosen:
        index = indices[name]
        options = {T: own_options(index) | _merge(name, index, layers[T]) for T in lengths}
        for given in options.values():
            _check_call(index, given, where)
        overrides = [
            Override(T, hundredths, _merge(name, index, [layer]))
            for T, hundredths, layer in special
            if T in lengths
        ]
        methods[name] = Method(index, options, tuple(one for one in overrides if one.options))
    return methods


def _overrides(entry: Config, indices: Functions, where: str) -> list[tuple[int, list[int], Layer]]:
    found = []
    for override in entry.get("overrides", []):
        if "coupling" not in entry:
            raise ConfigError(f"{where}: only a system with one coupling can have them")
        _check_layer(override["options"], indices, f"{where}.options")
        found.append((override["T"], _grid(override["coupling"], where), override["options"]))
    return found


def _merge(name: str, index: Callable[..., Any], layers: list[Layer]) -> Options:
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


def _check_layer(layer: Layer, indices: Functions, where: str) -> None:
    _known(layer, [*indices, _EVERY_INDEX], where)
    for name, options in layer.items():
        if name == _EVERY_INDEX:
            named = {key for index in indices.values() for key in _keywords(index)}
            _known(options, sorted(named), f"{where}.{name}")
        else:
            _check_options(options, indices[name], f"{where}.{name}")


def _check_options(options: Options, function: Callable[..., Any], where: str) -> None:
    parameters = inspect.signature(function).parameters.values()
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        _known(options, _keywords(function), where)


def _check_call(function: Callable[..., Any], options: Options, where: str) -> None:
    if isinstance(function, Plugin):
        try:
            function.check(options)
        except PluginError as error:
            raise ConfigError(f"{where}: {error}") from None


def _grid(entry: list[float] | Mapping[str, float], where: str) -> list[int]:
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


def _known(names: Iterable[str], allowed: Collection[str], where: str) -> None:
    for name in names:
        if name not in allowed:
            close = difflib.get_close_matches(str(name), allowed, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"choose from {list(allowed)}"
            raise ConfigError(f"{where}: unknown name {name!r}; {hint}")
