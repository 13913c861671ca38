"""From the config's key `tende` to sweeps of cases, and from those to the batches of one job."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any, NamedTuple

from whichway.studies.accuracy.cases import SANTA_FE, Case, Recorded, Simulated

FIGURES = {
    "coupling": ["coupling"],
    "length": ["length"],
    "redundant": ["redundant"],
    # One figure, since a stack's accuracy means little without that of its rotation.
    "stacking": ["stacked", "rotated"],
    SANTA_FE: [SANTA_FE],
}
# The channels that one job of TENDE takes: minutes of work for seconds of compilation.
_JOB_CHANNELS = 108
# Below this many channels, the cost of training stops falling.
_CHEAPEST = 3


class Sweep(NamedTuple):
    """The cases of one cube, in the row-major order of its axes, and the settings they share."""

    name: str
    axes: dict[str, list[Any]]
    cases: list[Case]
    fixed: dict[str, Any]


def sweeps(settings: Mapping[str, Any]) -> dict[str, Sweep]:
    """Return the sweeps by name. Where two meet, they hold equal cases."""
    T, runs = int(settings["T"]), list(range(int(settings["runs"])))
    usual = {system: float(value) for system, value in settings["coupling"].items()}

    def sweep(name: str, make: Callable[..., Case], fixed: dict[str, Any], **axes: Any) -> Sweep:
        labels = {axis: sorted(set(values)) for axis, values in axes.items()} | {"run": runs}
        return Sweep(name, labels, [make(*cell) for cell in product(*labels.values())], fixed)

    def wide(layout: str) -> Sweep:
        def make(system: str, channels: int, run: int) -> Case:
            own = (channels, layout) if channels > 1 else ()
            return Simulated(system, usual[system], T, run, *own)

        counts = [1, *map(int, settings["channels"])]
        return sweep(layout, make, {"T": T, "coupling": usual}, system=usual, channels=counts)

    found = [
        sweep(
            "coupling",
            lambda system, coupling, run: Simulated(system, coupling, T, run),
            {"T": T},
            system=usual,
            coupling=map(float, settings["couplings"]),
        ),
        sweep(
            "length",
            lambda system, length, run: Simulated(system, usual[system], length, run),
            {"coupling": usual},
            system=usual,
            T=map(int, settings["lengths"]),
        ),
        *map(wide, ("redundant", "stacked", "rotated")),
        sweep(
            "independent",
            lambda length, run: Simulated("linear", 0.0, length, run),
            {"system": "linear", "coupling": 0.0},
            T=[int(settings["independent_T"])],
        ),
    ]
    if settings["santa_fe"]:
        own = int(settings["target_history"])
        found.append(
            sweep(
                SANTA_FE,
                lambda history, source, run: Recorded(history, own, source == "shifted", run),
                {"target_history": own},
                source_history=map(int, settings["source_histories"]),
                source=["recorded", "shifted"],
            )
        )
    return {one.name: one for one in found}


def batches(planned: Iterable[Sweep], method: str) -> dict[str, list[Case]]:
    """Deal each distinct case into one named batch.

    TENDE compiles anew for each shape of input, so its batches each hold one shape.
    """
    trains = method == "tende"
    groups: dict[str, list[Case]] = defaultdict(list)
    for case in dict.fromkeys(case for sweep in planned for case in sweep.cases):
        if isinstance(case, Recorded):
            name = f"{SANTA_FE}_history{case.source_history}" if trains else SANTA_FE
        else:
            name = f"channels{case.channels}_T{case.T}" if trains else "simulated"
        groups[name].append(case)
    dealt: dict[str, list[Case]] = {}
    for name, cases in groups.items():
        count = min(math.ceil(effort(cases) / _JOB_CHANNELS), len(cases)) if trains else 1
        dealt |= {f"{name}_{part}": cases[part::count] for part in range(count)}
    return dealt


def effort(cases: Iterable[Case]) -> int:
    """Return a number roughly in proportion to the time that TENDE needs for `cases`."""
    return sum(max(getattr(case, "channels", 1), _CHEAPEST) for case in cases)


def holding(dealt: Mapping[str, list[Case]], sweep: Sweep) -> list[str]:
    """Return the names of the batches that hold any of the cases of `sweep`."""
    wanted = set(sweep.cases)
    return [name for name, cases in dealt.items() if not wanted.isdisjoint(cases)]
