"""Fitting a long record in stages, so that a model which never stops growing stays affordable.

What no model fits exactly, such as a flow with no noise, offers more significant terms the more
rows there are. A regression's work is its rows times the square of its columns. So the search
starts on a share of the rows, and takes in more for as long as that work stays within a budget.
Terms are always selected and tested on the same rows, so this can cost power but not validity.
"""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from whichway.core.arrays import Array
from whichway.inference.conditional import Parents, Start
from whichway.inference.design import Sample
from whichway.inference.selection import MOST_TERMS

# The budget is the work of a full model of lines on all the rows, or on this many if that is more.
_BUDGET_ROWS = 10**6
# A search starts on at most so many rows and ends on no fewer. They grow by this factor at most.
_FIRST_ROWS, _GROWTH = 40_000, 8
# A stage is given up for a smaller one when its columns exceed the budget's by this factor.
_OVERRUN = 1.5
# The rows are taken from so many places, which is a prime so as to fall in step with no design.
_STRETCHES = 23


def fitted(
    sample: Sample, delays: Mapping[int, Sequence[int]], response: Array,
    given: Collection[int] = (), required: Collection[int] = (),
) -> Parents:  # fmt: skip
    """The target's `Parents`, on as many of the sample's rows as their number leaves room for."""
    rows = most = whole = int(np.count_nonzero(sample.weights))
    if whole <= _FIRST_ROWS:
        return Parents(sample, delays, response, given, required)
    budget, start = max(whole, _BUDGET_ROWS) * MOST_TERMS**2, Start()
    while rows > _FIRST_ROWS:
        rows = -(-rows // _GROWTH)
    while True:
        room = _OVERRUN * math.sqrt(budget / rows) if rows > _FIRST_ROWS else math.inf
        part, own = (sample, response) if rows == whole else _part(sample, response, rows)
        parents = Parents(part, delays, own, given, required, start._replace(most_columns=room))
        if (columns := parents.columns) > room:
            rows = most = max(rows // 4, _FIRST_ROWS)
        else:
            affordable = max(budget // max(columns, 1) ** 2, _FIRST_ROWS)
            following = min(rows * _GROWTH, most, affordable)
            # A few more rows are not worth fitting everything again.
            if rows >= _FIRST_ROWS and (rows == most or following < min(2 * rows, whole)):
                return parents
            rows, start = following, parents.as_start()
        # Its arrays go before the next stage makes its own.
        del parents


def _part(sample: Sample, response: Array, rows: int) -> tuple[Sample, Array]:
    """About so many of the rows, in stretches that start at the same places for any number."""
    timeline, used = sample.timeline, np.flatnonzero(sample.weights)
    chosen, kept = np.zeros((2, timeline.size), bool)
    # Targets with different gaps must share rows, to be compared within one step.
    starts = np.searchsorted(used, np.arange(1, _STRETCHES) * timeline.size // _STRETCHES)
    for span in filter(len, np.split(used, starts)):
        first, last = span[0], span[(len(span) * rows - 1) // len(used)]
        chosen[first : last + 1] = kept[max(first - timeline.reach, 0) : last + 1] = True
    shorter, entries = timeline.part(kept)
    weights = (sample.weights * chosen)[entries]
    weights[kept.sum() :] = 0
    clock, past = sample.clock.take(entries, axis=1), sample.past.take(entries, axis=1)
    part = sample._replace(timeline=shorter, weights=weights, clock=clock, past=past)
    return part, response[entries]
