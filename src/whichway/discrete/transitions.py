"""The transitions of one choice of histories and lags, and their counts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.embedding import Rows
from whichway.core.kernels.counting import SMALL_TABLE, join, occurrences
from whichway.discrete import _loops
from whichway.discrete.settings import Past
from whichway.discrete.states import FIRST_CONDITION, SOURCE, TARGET, States

_WORD = 2**31 - 1
# Up to this many cells for each row, a table of every possible transition beats hashing.
_CELLS_PER_ROW = 8
_MOST_CELLS = 2**26


@dataclass(frozen=True)
class Support:
    """How much data stands behind an estimate. These are diagnostics, not thresholds.

    Attributes
    ----------
    transitions, dropped
        How many were counted, and how many were left out for a missing sample.
    source_states, target_states, condition_states
        The distinct states of each whole series; the last has a number for each condition.
    target_histories, joint_histories
        The distinct pasts seen: the target's, and those of all the series together.
    min_support, max_support
        How often the rarest and the commonest joint history occur.
    singleton_fraction
        The share of the distinct joint histories that occur only once.
    """

    transitions: int
    dropped: int
    source_states: int
    target_states: int
    condition_states: tuple[int, ...]
    target_histories: int
    joint_histories: int
    min_support: int
    max_support: int
    singleton_fraction: float


class Variable(NamedTuple):
    """A code for each row, and the number of codes, as the counting core takes them."""

    codes: Array
    size: int

    def joined(self, other: "Variable") -> "Variable":
        codes = self.codes.copy()
        return Variable(codes, join(codes, self.size, *other))

    def at(self, rows: Array | slice) -> "Variable":
        return Variable(self.codes[rows], self.size)


def fits_table(shape: Iterable[int], rows: int) -> bool:
    return math.prod(shape) <= min(max(_CELLS_PER_ROW * rows, SMALL_TABLE), _MOST_CELLS)


def local_values(given: Variable, outcome: Variable, past: Variable, joint: Variable) -> Array:
    """Each row's log ratio. `outcome` joins `given` with the next state, `joint` with `past`."""
    variables = outcome.joined(past), given, outcome, joint
    counts = tuple(occurrences(*variable) for variable in variables)
    return _loops.log_ratios(counts, tuple(variable.codes for variable in variables))


class Transitions:
    """Everything is counted when it is first asked for.

    The variables have a code at every sample, with pasts that wrap around within a trial. Shifting
    the source then only rolls `past`; the rows that wrap are never among those counted.
    """

    def __init__(self, states: States, pasts: list[Past]) -> None:
        self.states, self.pasts = states, pasts
        self.back = max(past.lag + past.history - 1 for past in pasts)
        self.possible = sum(max(length - self.back, 0) for length in states.lengths.tolist())
        self.n = self.rows.n if self.possible else 0

    @cached_property
    def rows(self) -> Rows:
        return self.embed(self.states.missing)

    def embed(self, missing: Array | None) -> Rows:
        """The blocks are the target's past, the conditions', the next state and the source's."""
        blocks = [(range(i, i + 1), [-step for step in p.steps]) for i, p in enumerate(self.pasts)]
        blocks = [*blocks[TARGET:], (range(TARGET, TARGET + 1), [0]), blocks[SOURCE]]
        flags = self.states.codes
        if missing is not None:
            flags = np.where(missing, np.float32(np.nan), np.float32(0))
        return Rows(flags, blocks, self.states.ends)

    @property
    def samples(self) -> Array:
        """Where the predicted samples are, through the trials end to end."""
        return self.rows.samples if self.n else np.empty(0, np.int64)

    @cached_property
    def _counted(self) -> Array | slice:
        return slice(self.back, None) if self.n == len(self.rows.keep) else self.samples

    def _pasts_of(self, series: Iterable[int]) -> Variable:
        """Several samples go into one word, so that few words need to be hashed."""
        codes, ends, sizes = self.states.codes, self.states.ends, self.states.sizes
        whole, word, size = None, np.zeros(codes.shape[1], np.int32), 1
        for one in series:
            for step in self.pasts[one].steps:
                if size * sizes[one] > _WORD:
                    full = Variable(word, size)
                    whole = full if whole is None else whole.joined(full)
                    word, size = np.zeros_like(word), 1
                word *= sizes[one]
                word += _loops.roll(codes[one], ends, self.states.lengths, step)
                size *= sizes[one]
        return (whole or Variable(np.zeros_like(word), 1)).joined(Variable(word, size))

    @cached_property
    def given(self) -> Variable:
        """The pasts of the target and the conditions."""
        return self._pasts_of(range(TARGET, len(self.pasts)))

    @cached_property
    def past(self) -> Variable:
        """The source's past."""
        return self._pasts_of([SOURCE])

    @property
    def future(self) -> Variable:
        return Variable(self.states.codes[TARGET].astype(np.int32), self.states.sizes[TARGET])

    @cached_property
    def _joint(self) -> Variable:
        return self.given.at(self._counted).joined(self.past.at(self._counted))

    def bits(self) -> float:
        if not self.n:
            return math.nan
        sizes = self.states.sizes
        # Thirty samples that vary are beyond any table already.
        ways = [size ** min(past.history, 30) for size, past in zip(sizes, self.pasts, strict=True)]
        shape = math.prod(ways[TARGET:]), sizes[TARGET], ways[SOURCE]
        if not fits_table(shape, self.n):
            return max(float(self.local.mean()), 0.0)
        taps, keep = self.rows.taps, self.rows.keep
        radices = np.array(sizes, np.uint32)
        return _loops.information(self.states.codes, taps, radices, keep, np.array(shape))

    @cached_property
    def local(self) -> Array:
        if not self.n:
            return np.empty(0)
        given, future, past = (v.at(self._counted) for v in (self.given, self.future, self.past))
        return local_values(given, given.joined(future), past, self._joint)

    @cached_property
    def support(self) -> Support:
        sizes = [len(values) for values in self.states.values]
        head = self.n, self.possible - self.n, sizes[SOURCE], sizes[TARGET]
        conditions = tuple(sizes[FIRST_CONDITION:])
        if not self.n:
            return Support(*head, conditions, 0, 0, 0, 0, math.nan)
        own = self._pasts_of([TARGET]) if conditions else self.given
        counts = occurrences(*self._joint)
        counts = counts[counts > 0]
        return Support(
            *head,
            conditions,
            target_histories=int(np.count_nonzero(occurrences(*own.at(self._counted)))),
            joint_histories=len(counts),
            min_support=int(counts.min()),
            max_support=int(counts.max()),
            singleton_fraction=float((counts == 1).mean()),
        )
