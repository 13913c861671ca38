"""Changes of level that nothing marks, at which a record is cut into trials.

Series whose levels change predict each other, since together they show the present level better.
"""

from dataclasses import replace

import numpy as np

from whichway.analysis.clock import Clock, Times
from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.followup.spectral.model import Model
from whichway.followup.spectral.order import rows_needed
from whichway.followup.spectral.screening import Screen
from whichway.followup.spectral.windows import Record, Windows

# More cuts than these would cost the tests more rows, or more time, than they are worth.
_ROWS_PER_CUT, _MOST_CUTS = 20, 40
# A cut is tried about once in a hundred records of plain noise.
_BAR = 2 * np.log(10)
_ORDER = 4


def find_shifts(
    values: Array, look: Screen, clock: Clock, known: tuple[int, ...]
) -> tuple[int, ...]:
    """The rows at which levels change, beginning with those `known`. `look` screens the `values`.

    Each stretch is split where Tsay's (1988) statistic is highest, until none stands out.
    """
    times, cuts = look.times, list(known)
    most = min(times.length // _ROWS_PER_CUT, _MOST_CUTS)
    while len(cuts) < most:
        if cuts:
            look = _within(values, Times(np.array([*sorted(cuts), times.length]), None))
        scores = np.zeros(times.length)
        for i, slopes in enumerate(look.slopes):
            step = np.cumsum([1, *-slopes])
            _add_scores(look.errors[i], step, look.times.ends, 1 + 2 * np.log(len(values)), scores)
        spans = zip(look.times.ends - look.times.lengths, look.times.ends, strict=True)
        best = [int(start + scores[start:end].argmax()) for start, end in spans]
        new = [one for one in best if scores[one] > 2 * np.log(times.length) + _BAR]
        if not new:
            break
        cuts += sorted(new, key=lambda one: -scores[one])[: most - len(cuts)]
    found = tuple(sorted(cuts))
    return found if known or (found and _needed(values, times, clock, found)) else ()


def _within(values: Array, times: Times) -> Screen:
    starts, seen = times.ends - times.lengths, ~np.isnan(values)
    sums = np.add.reduceat(np.where(seen, values, 0), starts, axis=1)
    means = sums / np.add.reduceat(seen, starts, axis=1, dtype=int).clip(1)
    return Screen(values - np.repeat(means, times.lengths, axis=1), times)


def _needed(values: Array, times: Times, clock: Clock, cuts: tuple[int, ...]) -> bool:
    """Whether Schwarz's criterion prefers the shifts to the `clock` in two equations of a model.

    A shift that one series hands on to the others changes only its own equation, and is evidence.
    """
    record = Record(values, Times(np.array([*cuts, times.length]), None), None)
    rivals = clock, replace(clock, shifts=cuts), Clock(cycles=clock.cycles, shifts=cuts)
    costs, rows = [], record.room(_ORDER)[-1]
    for rival in rivals:
        columns = times.columns(rival)
        if rows < 2 * (rows_needed(len(values), _ORDER) + len(columns)):
            return False
        model = Model(Windows(record, _ORDER, clock=columns), _ORDER, 0)
        costs.append(rows * np.log(model.covariance.diagonal()) + len(columns) * np.log(rows))
    return bool(np.count_nonzero(np.minimum(costs[1], costs[2]) < costs[0]) > 1)


@kernel
def _add_scores(errors: Array, step: Array, ends: Array, cost: float, scores: Array) -> None:
    """Add the chi-square of a shift at each row, as far as it exceeds the `cost`.

    `step` is what a shift of 1 does to the errors. Its last value lasts to the end of the stretch.
    """
    square, seen = 1e-300, 1
    for error in errors:
        square, seen = square + error * error, seen + (error != 0)
    start, lags, last = 0, len(step) - 1, step[-1]
    first, first_square = step[:lags].sum(), (step[:lags] ** 2).sum()
    for end in ends:
        rows, later = end - start - lags, 0.0
        mean = errors[start:end].sum() / max(rows, 1)
        for t in range(end - lags - 1, start + 2 * lags - 1, -1):
            later += errors[t + lags]
            along, left = last * later, end - t - lags
            for lag in range(lags):
                along += step[lag] * errors[t + lag]
            total = first + last * left
            spread = first_square + last * last * left - total * total / rows
            scores[t] += max((along - mean * total) ** 2 * seen / (spread * square) - cost, 0)
        start = end
