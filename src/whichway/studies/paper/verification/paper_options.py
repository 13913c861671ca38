"""The options behind the published values, and how a cube departs from them.

They are stated here, apart from any config file, so that editing a config cannot redefine them.
"""

import json
from typing import Any

import xarray as xr

# In the order of the columns of the authors' files.
METHODS = ("te_hist", "ete_hist", "te_ksg", "ctir", "egc", "nlgc", "pi", "si1", "si2", "ccm")

# The one Ulam cell in which the published CCM values are the right way round.
CCM_UNSWAPPED = {"T": 100_000, "coupling": 0.57}

# m, CTIR's largest lag, EGC's neighbourhoods and radius, NLGC's centres, PI's m and neighbours,
# and the neighbours of SI1 and SI2.
_SETTINGS = {
    ("linear", 10_000): (2, 20, 20, 0.8, 10, 1, 10, 10, 30),
    ("ulam", 1_000): (1, 5, 100, 0.5, 50, 1, 1, 20, 20),
    ("ulam", 100_000): (1, 5, 100, 0.2, 50, 1, 1, 20, 20),
    ("henon_uni", 1_000): (2, 5, 100, 0.5, 50, 2, 1, 20, 20),
    ("henon_uni", 10_000): (2, 5, 100, 0.3, 50, 2, 1, 20, 20),
    ("henon_uni", 100_000): (2, 5, 100, 0.2, 100, 2, 1, 20, 20),
    ("henon_identical", 10_000): (2, 5, 100, 0.6, 10, 2, 1, 20, 100),
    ("henon_different", 10_000): (2, 5, 100, 0.6, 10, 2, 1, 20, 100),
}
_SETTINGS["ulam_perturbed", 1_000] = _SETTINGS["ulam", 1_000]
_SYSTEMS = {
    "ulam_perturbed": ("ulam", {}),
    "henon_identical": ("henon_bi", {"b_x": 0.1, "b_y": 0.1}),
    "henon_different": ("henon_bi", {"b_x": 0.3, "b_y": 0.1}),
}
_PERTURBATIONS = {
    "standardise": {},
    "scale_x": {"factor": 10},
    "scale_y": {"factor": 10},
    "round_x": {"decimals": 1},
    "round_y": {"decimals": 1},
    "round_both": {"decimals": 2},
    "missing_10": {"seed": 1020},
    "missing_20": {"seed": 1122},
    "noise_both": {"sd": 0.1, "seed": 0},
    "noise_x": {"sd": 1, "seed": 102},
    "noise_y": {"sd": 1, "seed": 204},
}


def index_options(experiment: str, T: int) -> dict[str, dict[str, Any]]:
    """Return the paper's options for each index."""
    m, max_lag, count, radius, centres, pi_m, pi_r, si1_r, si2_r = _SETTINGS[experiment, T]
    ksg = {"k": 4, "jitter": 0, "margin": 1e-16}
    embedded: dict[str, dict[str, Any]] = {
        "te_hist": {"m": 1, "bins": 8},
        "ete_hist": {"m": 1, "bins": 8, "shuffles": 10, "replace": True, "seed": 2212},
        "te_ksg": {"m": 1, **ksg},
        "egc": {"neighbourhoods": count, "radius": radius, "min_neighbours": 20, "seed": 2212},
        "nlgc": {"centres": centres, "width": 0.05},
        "pi": {"m": pi_m, "neighbours": pi_r, "horizon": 1, "include_self": True, "margin": 1e-16},
        "si1": {"neighbours": si1_r, "exclude": "first"},
        "si2": {"neighbours": si2_r, "exclude": "first"},
        "ccm": {"tolerance": 0.05, "segments": 40, "exclude": "first"},
    }
    options = {method: {"m": m, "tau": 1} | own for method, own in embedded.items()}
    options["ctir"] = {"max_lag": max_lag, **ksg}
    return {method: options[method] | {"standardise": False} for method in METHODS}


def overrides(experiment: str, T: int, method: str) -> dict[float, dict[str, Any]]:
    """Return the options that differ at some couplings."""
    if (experiment, T) != ("ulam", 100_000) or method not in ("te_hist", "ete_hist"):
        return {}
    hundredths = [*range(16, 25), *range(46, 75), *range(81, 85)]
    return {j / 100: {"partition": "series"} for j in hundredths}


def series_options(experiment: str) -> dict[str, Any]:
    """Return the attributes of a cube whose series are the paper's."""
    system, options = _SYSTEMS.get(experiment, (experiment, {}))
    return {
        "system": system,
        "system_options": options,
        "perturbation_options": _PERTURBATIONS if experiment == "ulam_perturbed" else {},
        "perturbation_seed_step": 0,
    }


def departures(cube: xr.Dataset, T: int, method: str) -> list[str]:
    """Describe each option behind these values that is not the paper's."""
    attrs = cube.attrs
    paper = series_options(attrs["experiment"])
    used = json.loads(attrs["options"])[str(T)][method]
    wanted = index_options(attrs["experiment"], T)[method]
    if "seed" not in wanted:
        # The published value does not depend on a draw that we could repeat.
        used.pop("seed", None)
    found = _differences(used, wanted)
    special = {
        coupling: entry["options"]
        for entry in json.loads(attrs["overrides"])
        if (entry["method"], entry["T"]) == (method, T)
        for coupling in entry["coupling"]
    }
    if special != overrides(attrs["experiment"], T, method):
        found.append("its overrides at single couplings are not the paper's")
    found += _differences({"system": attrs["system"]}, {"system": paper["system"]})
    found += _differences(json.loads(attrs["system_options"]), paper["system_options"])
    for name, options in json.loads(attrs["perturbation_options"]).items():
        # A perturbation that the paper lacks has no published cell to spoil.
        changes = _differences(options, paper["perturbation_options"].get(name, options))
        found += [f"{name}'s {change}" for change in changes]
    if "perturbation" in cube.dims and attrs["perturbation_seed_step"]:
        found.append("each run has its own noise and masks, where the paper has one draw")
    return found


def _differences(used: dict[str, Any], paper: dict[str, Any]) -> list[str]:
    return [
        f"{name} is {used.get(name, 'unset')} where the paper has {paper.get(name, 'none')}"
        for name in paper | used
        if used.get(name) != paper.get(name)
    ]
