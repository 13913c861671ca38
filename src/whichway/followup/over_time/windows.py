"""The windows: which rows they hold, and when they are."""

import numpy as np

from whichway.analysis import sampling
from whichway.analysis.clock import Times
from whichway.analysis.preparation import Prepared
from whichway.core import checks
from whichway.core.arrays import Array
from whichway.inference.design import FEWEST_ROWS
from whichway.recording import Recording

MOST_WINDOWS = 10**5
# By default a window has this many rows at least, over all trials, and there are so many windows
# in one record, or in each of several trials.
_USUAL_ROWS, _USUAL_WINDOWS, _USUAL_WINDOWS_IN_TRIALS = 100, 8, 20
# A slope from fewer rows is too far from Gaussian to be compared with others.
ROWS_TO_COMPARE = 50


class Windows:
    """Stretches of `length` rows, `step` apart. Each takes the same rows of every trial."""

    def __init__(self, recording: Recording, length: int | None, step: int | None) -> None:
        self._times = times = Times(recording.ends, recording.time)
        self.trials, self.span = len(times.ends), int(times.lengths.max())
        self._depth = times.length / times.typical
        if length is None:
            count = _USUAL_WINDOWS if self.trials == 1 else _USUAL_WINDOWS_IN_TRIALS
            usual = max(times.typical // count, self._holding(_USUAL_ROWS))
            length = max(min(usual, self.span // 2), min(self._holding(FEWEST_ROWS), self.span))
        self.length = checks.whole("window", length)
        self.step = self.length if step is None else checks.whole("step", step)
        if self.length > self.span:
            what = "the longest trial has" if self.trials > 1 else "the data have"
            raise ValueError(f"window is {self.length:,}, but {what} only {self.span:,} rows")
        if self.length * self.trials < FEWEST_ROWS:
            raise ValueError(
                f"a window must hold {FEWEST_ROWS} rows, over all trials, and one of "
                f"{self.length} holds {self.length * self.trials}"
            )
        self.starts = np.arange(0, self.span - self.length + 1, self.step)
        if len(self.starts) > MOST_WINDOWS:
            raise ValueError(
                f"there would be {len(self.starts):,} windows, and {MOST_WINDOWS:,} is the most; "
                "take a longer step"
            )

    def _holding(self, rows: int) -> int:
        return int(np.ceil(rows / self._depth))

    @property
    def rows(self) -> int:
        """How many rows a typical window holds, over all trials."""
        return round(self.length * self._depth)

    @property
    def longest_stride(self) -> int:
        """Thinning must leave each window enough rows."""
        return max(min(self.length, self.rows // ROWS_TO_COMPARE), 1)

    def spans(self) -> list[tuple[int, int]]:
        return [(start, start + self.length) for start in self.starts.tolist()]

    def blocks(self) -> list[tuple[int, int]]:
        """Stretches that tile the record without overlap, for the test of change."""
        length = max(min(max(self.length, self._holding(ROWS_TO_COMPARE)), self.span // 2), 1)
        starts = list(range(0, self.span - length + 1, length))
        return list(zip(starts, [*starts[1:], self.span], strict=True))

    def places(self, data: Prepared) -> "Places":
        positions = self._times.positions[sampling.thin(self._times, data.step)[0]]
        return Places(positions, data.timeline.places)

    def labels(self, positions: Array) -> Array:
        """The times of rows within a trial or, if the trials do not share any, their numbers."""
        times = self._times
        if times.dates is None:
            return positions
        longest = times.dates[times.trials == times.lengths.argmax()]
        return longest[positions] if (longest[times.positions] == times.dates).all() else positions


class Places:
    """Finds the places on the timeline of the samples between two positions in their trials."""

    def __init__(self, positions: Array, places: Array) -> None:
        order = np.argsort(positions, kind="stable")
        self._positions, self._places = positions[order], places[order]

    def __call__(self, start: int, stop: int) -> Array:
        first, last = np.searchsorted(self._positions, (start, stop))
        return np.sort(self._places[first:last])
