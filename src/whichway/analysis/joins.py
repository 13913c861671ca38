"""Where recordings were joined with no mark: most series change level at the very same step.

A shift in one series alone is left as it is, since it may be what drives the others.
"""

from collections import Counter
from itertools import chain, islice

from whichway.analysis import patterns
from whichway.analysis.autoregression import SHORT_HISTORY, Lagged
from whichway.analysis.clock import Clock, Times
from whichway.core.arrays import Array
from whichway.inference.design import FEWEST_ROWS

# More joins than these would cost the tests more rows, or more time, than they are worth.
_ROWS_PER_JOIN, _MOST_JOINS = 20, 40


def _coincide(cuts: list[list[int]]) -> bool:
    """Whether most of the series shift together, and twice, as once may be chance."""
    counts = Counter(chain(*cuts)).values()
    return sum(count > max(len(cuts) / 2, 1) for count in counts) >= 2


def find_joins(series: list[Array], clocks: list[Clock], times: Times) -> tuple[int, ...]:
    """The shifts that describe the series better than their `clocks` do, if they coincide."""
    most = min(times.length // _ROWS_PER_JOIN, _MOST_JOINS)
    offered = [list(islice(patterns.splits(values), most)) for values in series]
    if not _coincide(offered):
        return ()
    found = []
    for values, cuts, clock in zip(series, offered, clocks, strict=True):
        lagged = Lagged(values, times.positions, SHORT_HISTORY)
        if len(lagged.rows) < FEWEST_ROWS + most:
            return ()
        finder = patterns.Finder(times, lagged.rows, lagged.future, lagged.basis(), Clock())
        found.append(finder.shifts(cuts, clock))
    common = Counter(chain(*found)).most_common(2 * most)
    return tuple(sorted(cut for cut, _ in common)) if _coincide(found) else ()
