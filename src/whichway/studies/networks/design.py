"""From the key `networks` of a config to sweeps."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from whichway.plugins import PluginError
from whichway.plugins.wrappers import NetworkPlugin
from whichway.studies.experiments.settings import ConfigError, check_names
from whichway.studies.networks.scoring import scored
from whichway.studies.sweep import Step, Sweep
from whichway.systems.networks import NETWORKS

BASE = "base"


def sweeps(config: Mapping[str, Any]) -> list[Sweep]:
    """The base size and length, then the other sizes at that length, and the other lengths."""
    own = config["networks"]
    check_names(own["systems"], NETWORKS, "networks.systems")
    methods, absent = _methods(own["methods"])
    size, T = own["size"], own["T"]
    shapes = {
        BASE: ([size], [T]),
        "sizes": (sorted(set(own["sizes"]) - {size}), [T]),
        "lengths": ([size], sorted(set(own["lengths"]) - {T})),
    }
    return [
        Sweep(
            name,
            {
                "system": own["systems"],
                "size": sizes,
                "T": lengths,
                "run": list(range(own["runs"][name])),
            },
            methods,
            shard_cells=50,
            cell_seconds=max(sizes) ** 2 * max(lengths) / 1000,
            attrs={"not_installed": absent},
        )
        for name, (sizes, lengths) in shapes.items()
        if sizes and lengths
    ]


def _methods(entries: Mapping[str, Any]) -> tuple[dict[str, Step], list[str]]:
    """The methods that can run, and the names of those whose package is not installed."""
    steps, absent = {}, []
    for name, entry in entries.items():
        if entry is None:
            continue
        if "requires" in entry and not find_spec(entry["requires"]):
            absent.append(name)
            continue
        plugin = NetworkPlugin(name, entry["function"], entry.get("options"))
        try:
            plugin.check({})
        except PluginError as error:
            raise ConfigError(f"networks.methods.{name}: {error}") from error.__cause__
        steps[name] = Step(scored, {"method": plugin})
    if not steps:
        raise ConfigError("networks.methods: every method is switched off or not installed")
    return steps, absent
