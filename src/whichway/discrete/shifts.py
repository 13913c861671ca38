"""The circular-shift test."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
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
        """As `TransferEntropy.report`, with the shifts and the outcome of the test.

        Parameters
        ----------
        **wording
            As in `TransferEntropy.report`.
        """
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

    The shifts are distinct, from 1 to one less than the length. Each trial rolls by itself. The
    target, the conditions and all gaps stay in place, so every shift counts the same transitions.

    Parameters
    ----------
    shifts
        How many steps to roll the source by, for each surrogate.
    source, target, target_history, source_history, source_lag
        As in `transfer_entropy`.
    condition, condition_history, condition_lag
        As in `transfer_entropy`.

    Returns
    -------
    ShiftTest
        The estimate and its surrogates in bits, and `p`.

    References
    ----------
    Schreiber (2000), Physical Review Letters.

    Examples
    --------
    >>> import numpy as np
    >>> import whichway as ww
    >>> x = np.random.default_rng(0).integers(2, size=1000)
    >>> y = np.roll(x, 1)  # y copies x a step later
    >>> pasts = {"target_history": 1, "source_history": 1, "source_lag": 1}
    >>> ww.discrete.shift_test(x, y, **pasts, shifts=range(10, 109)).p
    0.01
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
    p = plus_one(values[0], null) if observed.n else math.nan
    return ShiftTest(observed.bits, p, null, note, observed=observed, shifts=every[1:])


def _estimator(transitions: Transitions) -> Callable[[Array], Array]:
    """A function from shifts to estimates, with all that no shift changes done beforehand."""
    times, ends = _with_a_past(transitions)
    variables = transitions.given, transitions.future, transitions.past
    given, future, past = (variable.at(times) for variable in variables)
    counted = np.append(np.zeros(transitions.back, bool), transitions.rows.keep)[times]
    shape, lengths = (given.size, future.size, past.size), transitions.states.lengths
    if fits_table(shape, transitions.n):
        rest = (given.codes * future.size + future.codes) * past.size
        rest[~counted] = _loops.UNUSABLE
        sides = np.array(shape)
        return partial(_loops.shifted_information, rest, past.codes, ends, lengths, sides)
    known, outcome = given.at(counted), given.joined(future).at(counted)

    def hashed(shift: int) -> float:
        added = Variable(_loops.roll(past.codes, ends, lengths, shift), past.size).at(counted)
        return max(local_values(known, outcome, added, known.joined(added)).mean(), 0.0)

    return lambda shifts: np.array([hashed(shift) for shift in shifts])


def _with_a_past(transitions: Transitions) -> tuple[Array | slice, Array]:
    """The times at which the source's past is complete, and where the trials end among them.

    The pasts roll among these times alone. The estimate's bias depends on the number of
    transitions, so every shift must count the same ones.
    """
    states = transitions.states
    if states.missing is None:
        return slice(None), states.ends
    gaps = np.zeros_like(states.missing[SOURCE])
    for step in transitions.pasts[SOURCE].steps:
        gaps |= _loops.roll(states.missing[SOURCE], states.ends, states.lengths, step)
    times = np.flatnonzero(~gaps)
    return times, np.searchsorted(times, states.ends)
