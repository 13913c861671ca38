"""What TENDE's authors report for its main form, c. None of these values is computed here.

Galeano Muñoz, Bounoua, Franzese, Michiardi and Filippone (2026), arXiv:2510.14096.
"""

import math
from typing import NamedTuple

from whichway.studies.accuracy.cases import Case, Recorded, Simulated

CITATION = "Galeano Muñoz et al. 2026, arXiv:2510.14096"


class Quote(NamedTuple):
    """A published value in nats, and what must be said beside it."""

    value: float
    remark: str = ""


_QUOTES: dict[tuple[Case, str], Quote] = {
    (Simulated("linear", 0.5, 10_000, 0, 35, "stacked"), "yx"): Quote(4.86, "(sigma-c: 4.52)"),
    (Simulated("linear", 0.5, 10_000, 0, 35, "stacked"), "xy"): Quote(0.39),
    (Simulated("threshold", 0.0, 10_000, 0, 35, "stacked"), "xy"): Quote(6.94, "± 0.80"),
    (Simulated("threshold", 0.0, 50_000, 0, 35, "stacked"), "xy"): Quote(10.86),
    (Simulated("threshold", 0.0, 10_000, 0, 35, "redundant"), "xy"): Quote(0.36),
} | {
    (Recorded(history, 2, False, 0), "xy"): Quote(value, "(read from a plot)")
    for history, value in {2: 0.11, 4: 0.105, 6: 0.12, 8: 0.085, 10: 0.075}.items()
}


def quote(case: Case, direction: str) -> Quote:
    """Return what was published for exactly these settings, or else NaN."""
    return _QUOTES.get((case._replace(run=0), direction), Quote(math.nan))
