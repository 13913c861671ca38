"""From a config to experiments. See config/README.md.

The workflow's schema checks the config's shape. Checked here is what only the code knows: the
names of systems, perturbations and indices, and of their options.
"""

import difflib
import inspect
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from whichway import indices
from whichway.perturbations import PERTURBATIONS
from whichway.study.experiment import Experiment, Method, Options, Override, Step
from whichway.systems import SYSTEMS

Config = Mapping[str, Any]
Layer = Mapping[str, Options]

_EVERY_INDEX = "all"
_COUPLINGS = ("coupling", "coupling_xy", "coupling_yx")


class ConfigError(ValueError):
    """The config names something that does not exist, or asks for something impossible."""


def experiments(config: Config) -> dict[str, Experiment]:
    """Return the experiments that the study runs. Those that it leaves out are checked too."""
    _known(config["methods"], indices.INDICES, "methods")
    _check_layer(config["options"], "options")
    _known(config["perturbation_options"], PERTURBATIONS, "perturbation_options")
    for name, options in config["perturbation_options"].items():
        _known(options, _keywords(PERTURBATIONS[name]), f"perturbation_options.{name}")
    defined = {name: _experiment(name, config) for name in config["experiments"]}
    chosen = config.get("only", list(defined))
    _known(chosen, defined, "only")
    wanted = {name: found for name, found in defined.items() if name in chosen and found.methods}
    if not wanted:
        raise ConfigError("methods: none of them is among the `methods` of a chosen experiment")
    return wanted


def _experiment(name: str, config: Config) -> Experiment:
    entry, where = config["experiments"][name], f"experiments.{name}"
    _known([entry["system"]], SYSTEMS, f"{where}.system")
    system = Step(SYSTEMS[entry["system"]], entry.get("system_options", {}))
    own_options = [key for key in _keywords(system.function) if key != "seed"]
    _known(system.options, own_options, f"{where}.system_options")

    couplings = [key for key in _COUPLINGS if key in inspect.signature(system.function).parameters]
    _known((key for key in _COUPLINGS if key in entry), couplings, where)
    for key in couplings:
        if key not in entry:
            raise ConfigError(f"{where}: the system {entry['system']} needs {key!r}")

    _known(entry.get("perturbations", []), PERTURBATIONS, f"{where}.perturbations")
    runs = entry.get("runs", config["runs"])
    return Experiment(
        name=name,
        system=system,
        lengths=sorted(map(int, entry["T"])),
        hundredths={key: _grid(entry[key], f"{where}.{key}") for key in couplings},
        runs=sorted(map(int, runs)) if isinstance(runs, list) else list(range(int(runs))),
        perturbations={
            key: Step(PERTURBATIONS[key], config["perturbation_options"].get(key, {}))
            for key in entry.get("perturbations", [])
        },
        perturbation_seed_step=int(config["perturbation_seed_step"]),
        methods=_methods(entry, config, where),
        shard_points=int(config["shard_points"]),
    )


def _methods(entry: Config, config: Config, where: str) -> dict[str, Method]:
    allowed = entry.get("methods", config["methods"])
    _known(allowed, indices.INDICES, f"{where}.methods")
    chosen = [name for name in config["methods"] if name in allowed]
    _check_layer(entry.get("options", {}), f"{where}.options")
    # A merged config cannot lose a key, so null stands for a dropped one.
    by_length = {str(T): layer for T, layer in entry.get("options_at_T", {}).items() if layer}
    lengths = sorted(map(int, entry["T"]))
    for key, layer in by_length.items():
        if key not in map(str, lengths):
            raise ConfigError(
                f"{where}.options_at_T: {key} is not among T = {lengths}; "
                "correct it, or set it to null to drop it"
            )
        _check_layer(layer, f"{where}.options_at_T.{key}")
    layers = {
        T: [config["options"], entry.get("options", {}), by_length.get(str(T), {})] for T in lengths
    }
    special = _overrides(entry, f"{where}.overrides")
    return {
        name: Method(
            indices.INDICES[name],
            {T: _merge(name, layers[T]) for T in lengths},
            tuple(
                Override(T, hundredths, _merge(name, [layer]))
                for T, hundredths, layer in special
                if T in lengths and _merge(name, [layer])
            ),
        )
        for name in chosen
    }


def _overrides(entry: Config, where: str) -> list[tuple[int, list[int], Layer]]:
    found = []
    for override in entry.get("overrides", []):
        if "coupling" not in entry:
            raise ConfigError(f"{where}: only a system with one coupling can have them")
        _check_layer(override["options"], f"{where}.options")
        found.append((override["T"], _grid(override["coupling"], where), override["options"]))
    return found


def _merge(method: str, layers: list[Layer]) -> Options:
    """Later layers win, but an option given to an index by name beats any given to all."""
    options: Options = {}
    for key in (_EVERY_INDEX, method):
        for layer in layers:
            options |= layer.get(key, {})
    return {key: options[key] for key in _keywords(indices.INDICES[method]) if key in options}


def _check_layer(layer: Layer, where: str) -> None:
    accepted = {name: _keywords(function) for name, function in indices.INDICES.items()}
    accepted[_EVERY_INDEX] = sorted({key for keys in accepted.values() for key in keys})
    _known(layer, accepted, where)
    for name, options in layer.items():
        _known(options, accepted[name], f"{where}.{name}")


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
    return [parameter.name for parameter in parameters if parameter.default is not parameter.empty]


def _known(names: Iterable[str], allowed: Collection[str], where: str) -> None:
    for name in names:
        if name not in allowed:
            close = difflib.get_close_matches(str(name), allowed, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"choose from {list(allowed)}"
            raise ConfigError(f"{where}: unknown name {name!r}; {hint}")
