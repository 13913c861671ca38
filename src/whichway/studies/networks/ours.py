"""`analyse` as a method of the benchmark."""

from typing import Any

from whichway.analysis import analyse
from whichway.core.arrays import Array
from whichway.systems.networks import Links


def links(series: Array, same_step: bool = False, **options: Any) -> Links:
    """The lagged links. With `same_step`, also both ways of each pair that moves together."""
    found = analyse({str(i): one for i, one in enumerate(series.T)}, time="none", **options)
    together = [way for pair in found.same_step for way in (pair, pair[::-1])] * same_step
    return {(int(str(source)), int(str(target))) for source, target in found.links + together}
