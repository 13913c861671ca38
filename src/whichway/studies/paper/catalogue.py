"""Which figures and tables a study yields, what each one shows, and which cubes it reads.

It imports no plotting code, so that the workflow can ask at no cost.
"""

from collections.abc import Collection

_ULAM = ("ulam", "ulam_perturbed")
_SYSTEMS = ("linear", "ulam", "henon_uni", "henon_identical", "henon_different")

# These need every experiment named. Table 3 and the supplement's figures need _ULAM.
_NEEDS = {
    "figure3": ("linear",),
    "figure4a": ("ulam",),
    "figure4b": ("henon_uni",),
    "figure5a": ("henon_identical",),
    "figure5b": ("henon_different",),
}

CAPTIONS = {
    "figure2": "Correlations between the indices, for each system and length of series.",
    "figure3": "Linear process: each index against the coupling, with the closed forms dashed.",
    "figure4a": "Ulam lattice: each index against the coupling, in both directions.",
    "figure4b": "One-way Hénon maps: each net index against the coupling.",
    "figure5a": "Identical two-way Hénon maps: each net index over both couplings.",
    "figure5b": "Non-identical two-way Hénon maps: each net index over both couplings.",
    "figureS1": "Ulam lattice: how each net index on changed series correlates with its baseline.",
    "figureS2a": "Ulam lattice: the effect of standardising and scaling.",
    "figureS2b": "Ulam lattice: the effect of rounding.",
    "figureS3a": "Ulam lattice: the effect of missing values.",
    "figureS3b": "Ulam lattice: the effect of observation noise.",
    "table3": "Ulam lattice: the sensitivity of each net index to length and to each perturbation.",
    "tableS1": "The options of each index in each experiment.",
    "tableS2": "The time that each index took. It differs from run to run.",
}


def sources(kind: str, experiments: Collection[str]) -> dict[str, list[str]]:
    """Map each "figure" or "table" that these experiments allow to those that it reads."""
    found = {name: _reads(name, experiments) for name in CAPTIONS if name.startswith(kind)}
    return {name: needs for name, needs in found.items() if needs and set(needs) <= {*experiments}}


def _reads(name: str, experiments: Collection[str]) -> list[str]:
    if name == "figure2":
        return [one for one in _SYSTEMS if one in experiments]
    return list(experiments if name.startswith("tableS") else _NEEDS.get(name, _ULAM))
