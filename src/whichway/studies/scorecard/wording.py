"""How each measure is named, explained and printed."""

from typing import NamedTuple

from whichway.core import labels


class Measure(NamedTuple):
    title: str
    meaning: str
    # A format for values, and one for the levels at which they are taken.
    form: str
    level: str = "{}"


MEASURES = {
    "direction": Measure(
        "Direction right",
        "How often the net index has the sign of the net coupling. Chance is 50%. A tie counts "
        "half, and a missing value as wrong.",
        "{:.0%}",
    ),
    "tracking": Measure(
        "Follows the coupling",
        "Spearman's correlation of the value with the strength of the coupling, over all runs.",
        "{:.2f}",
    ),
    "false_positive_none": Measure(
        "False links, uncoupled",
        "How often a test against shifted sources gives p ≤ 0.05 with no coupling.",
        "{:.1%}",
    ),
    "false_positive_reverse": Measure(
        "False links, reverse",
        "How often that test gives p ≤ 0.05 in the reverse direction of a strong one-way coupling.",
        "{:.0%}",
    ),
    "power_T": Measure(
        "Power against length", "How often that test finds a weak coupling.", "{:.0%}", "T = {}"
    ),
    "power_noise": Measure(
        "Power against noise",
        "How often that test finds a strong coupling when both series are measured with noise, "
        "given as a multiple of their standard deviation.",
        "{:.0%}",
        "noise {}",
    ),
    "f": Measure(
        "Shift, |f|",
        "Ulam lattice: how far a family of perturbations moves the net index, as a share of its "
        "size. 0 is best.",
        "{:.2f}",
    ),
    "g": Measure(
        "Spread, g",
        "Ulam lattice: the factor by which a family of perturbations changes the scatter between "
        "runs.",
        "{:.2f}",
    ),
    "seconds": Measure(
        "CPU seconds", "One call for both directions, on one thread.", "{:.2g}", "T = {}"
    ),
    "growth": Measure(
        "Growth with T",
        "The power of T with which that time grows. Fixed costs put it below 1.",
        "{:.2f}",
    ),
    "defined": Measure("Has a value", "How often the index is not NaN.", "{:.0%}"),
    "errors": Measure("Errors", "The pairs of series on which a plug-in raised.", "{:.0f}"),
}

CAPTION = "Each index with its default options, over all systems, with 95% intervals."


def system(name: str) -> str:
    own = {"all": "All systems", "threshold": "Threshold", "henon_bi": "Two-way Hénon"}
    return own.get(name, labels.experiment(name))
