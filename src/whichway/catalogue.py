"""Which figures and tables a study yields, and which cubes each one reads.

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
