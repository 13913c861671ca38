"""Which figures and tables a study yields, what each one shows, and which cubes it reads.

It imports no plotting code, so that the workflow can ask at no cost.
"""

from collections.abc import Collection

_ULAM = ("ulam", "ulam_perturbed")
_SYSTEMS = ("linear", "ulam", "henon_uni", "henon_identical", "henon_different")

# These need every experiment named.
_FIGURES = {
    "figure3": ("linear",),
    "figure4a": ("ulam",),
    "figure4b": ("henon_uni",),
    "figure5a": ("henon_identical",),
    "figure5b": ("henon_different",),
    "figureS1": _ULAM,
    "figureS2a": _ULAM,
    "figureS2b": _ULAM,
    "figureS3a": _ULAM,
    "figureS3b": _ULAM,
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


def figures(experiments: Collection[str]) -> dict[str, list[str]]:
    """Map each figure that these experiments allow to the experiments that it reads."""
    found = {"figure2": [name for name in _SYSTEMS if name in experiments]}
    found |= {figure: _all_or_none(needs, experiments) for figure, needs in _FIGURES.items()}
    return {figure: needs for figure, needs in found.items() if needs}


def tables(experiments: Collection[str]) -> dict[str, list[str]]:
    """Map each table that these experiments allow to the experiments that it reads."""
    found = {
        "table3": _all_or_none(_ULAM, experiments),
        "tableS1": list(experiments),
        "tableS2": list(experiments),
    }
    return {table: needs for table, needs in found.items() if needs}


def _all_or_none(needs: tuple[str, ...], experiments: Collection[str]) -> list[str]:
    return list(needs) if set(needs) <= set(experiments) else []
