"""Names for readers. An id that is not listed, such as a new system's, stands for itself."""

import math
from collections.abc import Iterable

# The order of the paper's tables: regression, information theory, cross mapping.
_METHODS = ("egc", "nlgc", "pi", "te_hist", "ete_hist", "te_ksg", "ctir", "si1", "si2", "ccm")
_LATER = ("granger", "tende")
_EXPERIMENTS = {
    "linear": "Linear process",
    "ulam": "Ulam lattice",
    "ulam_perturbed": "Ulam, perturbed",
    "henon_uni": "One-way Hénon",
    "henon_identical": "Identical Hénon",
    "henon_different": "Non-identical Hénon",
}
_VARIANTS = {
    "baseline": "Baseline",
    "standardise": "Standardised",
    "scale_x": "X scaled",
    "scale_y": "Y scaled",
    "round_x": "X rounded",
    "round_y": "Y rounded",
    "round_both": "Both rounded",
    "missing_10": "10% missing",
    "missing_20": "20% missing",
    "noise_both": "Noise on both",
    "noise_x": "Noise on X",
    "noise_y": "Noise on Y",
}
DIRECTIONS = {"xy": "X → Y", "yx": "Y → X"}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"


def experiment(name: str) -> str:
    return _EXPERIMENTS.get(name, name)


def variant(name: str) -> str:
    number = name.removeprefix("length_")
    return length(int(number)) if number.isdigit() else _VARIANTS.get(name, name)


def length(T: int) -> str:
    power = round(math.log10(T))
    return f"T = 10{SUPERSCRIPTS[power]}" if 10**power == T else f"T = {T}"


def ordered_methods(names: Iterable[str]) -> list[str]:
    """Return the distinct methods in the paper's order, followed by any others."""
    return _ordered(names, _METHODS + _LATER)


def ordered_experiments(names: Iterable[str]) -> list[str]:
    """Return the distinct experiments in the paper's order, followed by any others."""
    return _ordered(names, _EXPERIMENTS)


def _ordered(names: Iterable[str], known: Iterable[str]) -> list[str]:
    present = dict.fromkeys(map(str, names))
    return [name for name in dict.fromkeys([*known, *present]) if name in present]
