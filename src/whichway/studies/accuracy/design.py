"""From the config's key `tende` to sweeps of cases."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any

import numpy as np

from whichway import indices
from whichway.studies.accuracy.cases import SANTA_FE, Case, Recorded, Simulated
from whichway.studies.accuracy.published import CITATION, quote
from whichway.studies.accuracy.sweep import Accuracy, Estimator

FIGURES = {
    "coupling": ["coupling"],
    "length": ["length"],
    "redundant": ["redundant"],
    # One figure, since a stack's accuracy means little without that of its rotation.
    "stacking": ["stacked", "rotated"],
    SANTA_FE: [SANTA_FE],
}


def sweeps(config: Mapping[str, Any]) -> list[Accuracy]:
    """Return the sweeps. Where two meet, they hold equal cases."""
    settings, every_case = config["tende"], list[Case]()
    estimators = {
        "tende": Estimator(indices.tende, settings["options"] | {"progress": False}, trains=True),
        "te_ksg": Estimator(indices.te_ksg, {}),
        "gaussian": Estimator(indices.granger, {}, to_nats=0.5),
    }
    methods = {name: estimators[name] for name in settings["methods"]}
    options = {name: dict(settings["options"]) if name == "tende" else {} for name in methods}
    T, runs = int(settings["T"]), list(range(int(settings["runs"])))
    usual = {system: float(value) for system, value in settings["coupling"].items()}

    def sweep(name: str, make: Callable[..., Case], fixed: dict[str, Any], **axes: Any) -> Accuracy:
        labels = {axis: sorted(set(values)) for axis, values in axes.items()} | {"run": runs}
        cases = [make(*cell) for cell in product(*labels.values())]
        every_case[:] = dict.fromkeys(every_case + cases)
        return Accuracy(
            name,
            labels,
            methods,
            megabytes=3000,
            attrs={"settings": fixed, "options": options},
            constants=_known(cases[:: len(runs)], labels),
            cells=cases,
            every_case=every_case,
            recording=settings["santa_fe_sha256"],
        )

    def wide(layout: str) -> Accuracy:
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
    return found


def _known(cases: list[Case], axes: dict[str, list[Any]]) -> dict[str, Any]:
    """The truth and the published values, for the cases of one run."""
    dims = ["direction", *axes][:-1]
    shape = [2, *map(len, axes.values())][:-1]
    quotes = [quote(case, way) for way in ("xy", "yx") for case in cases]
    values, remarks = (np.reshape(column, shape).tolist() for column in zip(*quotes, strict=True))
    # Rounding would otherwise leave a true zero at ±1e-16.
    truth = np.transpose([case.truth for case in cases]).reshape(shape).round(12) + 0.0
    return {
        "truth": (dims, truth.tolist()),
        "published": (dims, values, {"source": CITATION}),
        "published_remark": (dims, remarks),
    }
