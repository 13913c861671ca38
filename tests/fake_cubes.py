"""Cubes of made-up values, with the layout and attributes of real ones."""

import json

import numpy as np
import xarray as xr

from whichway.perturbations import PERTURBATIONS
from whichway.studies.paper.verification import paper_options

LENGTHS = {
    "linear": [10_000],
    "ulam": [1_000, 100_000],
    "ulam_perturbed": [1_000],
    "henon_uni": [1_000, 10_000, 100_000],
    "henon_identical": [10_000],
    "henon_different": [10_000],
}


def fake_cube(experiment, methods=paper_options.METHODS, couplings=(0.0, 0.18, 0.4), runs=3):
    """Return a cube of seeded random values that claims the paper's options."""
    lengths = LENGTHS[experiment]
    coords = {"method_name": list(methods), "direction": ["xy", "yx"]}
    if experiment == "ulam_perturbed":
        coords["perturbation"] = list(PERTURBATIONS)
    coords["T"] = lengths
    two_way = experiment in ("henon_identical", "henon_different")
    for name in ("coupling_xy", "coupling_yx") if two_way else ("coupling",):
        coords[name] = list(couplings)
    coords["run"] = list(range(runs))
    random = np.random.default_rng(list(LENGTHS).index(experiment))
    value = xr.DataArray(random.random([len(c) for c in coords.values()]), coords)
    options = {
        T: {m: paper_options.index_options(experiment, T).get(m, {"lag": 1}) for m in methods}
        for T in lengths
    }
    attrs = {
        "experiment": experiment,
        "options": json.dumps(options),
        "overrides": json.dumps(
            [
                {"method": method, "T": T, "coupling": [coupling], "options": chosen}
                for method in methods
                for T in lengths
                for coupling, chosen in paper_options.overrides(experiment, T, method).items()
            ]
        ),
        "units": json.dumps({m: "nats" if "te_" in m else "" for m in methods}),
    }
    for name, option in paper_options.series_options(experiment).items():
        attrs[name] = json.dumps(option) if isinstance(option, dict) else option
    seconds = xr.full_like(value.isel(direction=0, drop=True), 0.25)
    return xr.Dataset({"value": value, "seconds": seconds}, attrs=attrs)


def fake_study(**shape):
    return {experiment: fake_cube(experiment, **shape) for experiment in LENGTHS}


def set_option(cube, method, **changes):
    """Make the cube claim other options for one method."""
    options = json.loads(cube.attrs["options"])
    for by_method in options.values():
        by_method[method] |= changes
    cube.attrs["options"] = json.dumps(options)
