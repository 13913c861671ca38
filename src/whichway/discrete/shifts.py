"""The circular-shift test."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np

from whichway.core.arrays import Array
from whichway.core.montecarlo import Test, plus_one
from whichway.core.parallel import spread
from whichway.core.series import SeriesLike
from whichway.discrete import _loops, writeup
from whichway.discrete.estimate import TransferEntropy
from whichway.discrete.settings import PerCondition, declared_shifts, pasts
from whichway.discrete.states import SOURCE, Condition, encode
from whichway.discrete.transitions import Transitions, Variable, fits_table, local_values

# The rows that one task counts, over all its shifts.
_TASK_ROWS = 2_000_000
_FEWEST_SHIFTS = 16


@dataclass(frozen=True, eq=False, kw_only=True)
class ShiftTest(Test):
    """A `Test` whose `null` has the estimate in bits after each of the declared `shifts`.

    `observed` is the estimate, with its support and local values.
    """

    observed: TransferEntropy
    shifts: Array = field(repr=False)

    @property
    def bits(self) -> float:
        return self.observed.bits

    @property
    def centred(self) -> float:
        """The estimate less the surrogates' mean."""
        return self.bits - self.null_mean

    @property
    def resolution(self) -> float:
        """The smallest p that this many shifts can give."""
        return 1 / (len(self.shifts) + 1)

    def summary(self) -> dict[str, Any]:
        """The estimate's summary and the test's, as a row of the sensitivity grid."""
        row = self.observed.summary()
        del row["note"]
        tail = ("null_mean", "centred", "p", "resolution", "note")
        return row | {"shifts": len(self.shifts)} | {key: getattr(self, key) for key in tail}

    def report(self, **wording: Unpack[writeup.Wording]) -> str:
        """As `TransferEntropy.report`, with the shifts and the outcome of the test."""
        return writeup.paragraph(self.observed, self, **wording)


def shift_test(
    source: SeriesLike,
    target: SeriesLike,
    *,
    target_history: int,
    source_history: int,
    source_lag: int,
    shifts: Iterable[int],
    condition: Condition = None,
    condition_history: PerCondition = None,
    condition_lag: PerCondition = None,
) -> ShiftTest:
    """Compare `transfer_entropy` with its values after the source is rolled forward by `shifts`.

    The shifts are distinct, from 1 to one less than the length. Each trial rolls by itself, with
    its missing samples. The target and the conditions stay in place.
    """
    states, given = encode(source, target, condition), (condition_history, condition_lag)
    declared = pasts(states, (target_history, source_history, source_lag), given)
    return against_shifts(TransferEntropy(states, declared), shifts)


def against_shifts(observed: TransferEntropy, shifts: Iterable[int]) -> ShiftTest:
    """Test an estimate that has been made already."""
    transitions = observed.transitions
    lengths = transitions.states.lengths
    steps = declared_shifts(transitions.states, shifts)
    shortest = lengths[lengths > transitions.back].min(initial=lengths.max())
    if max(steps) >= shortest:
        raise ValueError(
            f"a shift of {max(steps)} is too long for the shortest trial, of {shortest} samples"
        )
    # The shift 0 puts the estimate through the same arithmetic as its surrogates, so ties are kept.
    every = np.array([0, *steps])
    values = np.full(len(every), np.nan)
    if observed.n:
        samples = int(lengths.sum())
        size = max(_TASK_ROWS // samples, _FEWEST_SHIFTS)
        tasks = [every[start : start + size] for start in range(0, len(every), size)]
        values = np.concatenate(spread(_estimator(transitions), tasks, rows=samples * len(every)))
    null, note = values[1:], observed.note
    p = math.nan if np.isnan(values).any() else plus_one(values[0], null)
    if observed.n and math.isnan(p):
        shift = steps[np.isnan(null).argmax()]
        note = f"after a shift of {shift}, every transition has a missing sample"
    return ShiftTest(observed.bits, p, null, note, observed=observed, shifts=every[1:])


def _estimator(transitions: Transitions) -> Callable[[Array], Array]:
    """A function from shifts to estimates, with all that no shift changes done beforehand."""
    given, future, ends = transitions.given, transitions.future, transitions.states.ends
    usable, past = _usable_rows(transitions)
    shape = given.size, future.size, past.size
    if fits_table(shape, transitions.n):
        rest = (given.codes * future.size + future.codes) * past.size
        rest[~usable] = _loops.UNUSABLE
        sides = np.array(shape)
        return lambda shifts: _loops.shifted_information(rest, past.codes, ends, sides, shifts)
    outcome = given.joined(future)

    def hashed(shift: int) -> float:
        rolled = Variable(_loops.roll(past.codes, ends, shift), past.size)
        rows = usable & (rolled.codes != _loops.UNUSABLE)
        if not rows.any():
            return math.nan
        known, added = given.at(rows), rolled.at(rows)
        return max(local_values(known, outcome.at(rows), added, known.joined(added)).mean(), 0.0)

    return lambda shifts: np.array([hashed(shift) for shift in shifts])


def _usable_rows(transitions: Transitions) -> tuple[Array, Variable]:
    """The rows that are complete but for the source, and the source's past with its gaps marked."""
    states, past, rows = transitions.states, transitions.past, transitions.rows
    if states.missing is not None:
        past, others = Variable(past.codes.copy(), past.size), states.missing.copy()
        for step in transitions.pasts[SOURCE].steps:
            past.codes[_loops.roll(others[SOURCE], states.ends, step)] = _loops.UNUSABLE
        others[SOURCE] = False
        rows = transitions.embed(others)
    return np.append(np.zeros(transitions.back, bool), rows.keep), past
