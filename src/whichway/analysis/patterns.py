"""Finding the clock that a series follows.

A pattern counts only if it adds to the series' own past. So the drift of a random walk is no trend,
and a rhythm that the series makes by itself is no season.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from whichway.analysis.clock import Clock, Cycle, Times
from whichway.core.arrays import Array
from whichway.inference.leastsquares import extended, f_test, in_turn, residual

# A pattern is a nuisance: one too many costs a little power, and one too few a false link.
_LEVEL = 0.05
# Beyond these limits a clock would fit the series' own fluctuations, and cost more than it saves.
_HIGHEST_DEGREE, _ROWS_PER_DEGREE = 12, 25
_MOST_ROUNDS, _MOST_HARMONICS = 10, 30
# With this many whole cycles, a period of whole steps gets a level for each of its phases.
_CYCLES_FOR_PHASES = 10
# Spectra have this many points for each frequency, and a line has so many neighbours on each side.
_PADDING, _NEIGHBOURS = 4, 12
# A level of fewer rows is an outlier.
_SHORTEST_LEVEL = 10
# A few jumps are events, and one coincidence of two proves nothing. More are the series' dynamics.
# A jump stands alone if it is so many times the largest error beyond those few.
_MOST_JUMPS, _ALONE = 3, 1.5


class Finder:
    """Adds to `clock` what `values`, at `rows`, follow beyond the orthonormal columns `basis`."""

    def __init__(
        self, times: Times, rows: Array, values: Array, basis: Array, clock: Clock
    ) -> None:
        self.times, self.rows, self.values = times, rows, values
        self._size = _PADDING << (times.length - 1).bit_length()
        self.clock, self._basis, self._alone = Clock(), basis, basis[:0]
        self._take(clock)

    def _take(self, clock: Clock) -> None:
        """Move on to a clock that has all that the present one has."""
        columns = self.times.columns(clock.beyond(self.clock)).take(self.rows, axis=1)
        self.clock = clock
        self._basis, self._alone = extended(self._basis, columns), extended(self._alone, columns)
        self.left = residual(self.values, self._basis)
        self._free = len(self.rows) - len(self._basis)

    @property
    def _open(self) -> bool:
        """Whether there is anything left to explain, and rows to do it with."""
        return self._free >= len(self.rows) / 2 and float(self.left.var()) > 1e-14

    def search(self, trend: bool, cycles: bool, jumps: bool = False) -> Clock:
        """Add patterns for as long as one is found."""
        for cycle in self.times.calendar if cycles else []:
            if self._open and all(cycle.name != known.name for known in self.clock.cycles):
                tried = [cycle._replace(harmonics=(1, 2, 3)[:count]) for count in (1, 3)]
                if min(map(self._p, tried)) < _LEVEL / len(tried):
                    self._take(self.clock.plus(self._with_harmonics(cycle)))
        for _ in range(_MOST_ROUNDS):
            before = self.clock
            if jumps and self._open and len(self.clock.jumps) < _MOST_JUMPS:
                self._add_jump()
            if self._open:
                # A polynomial can mimic a slow cycle, so the better of the two goes first.
                offers = [*(self._trends() if trend else ()), *(self._cycle() if cycles else ())]
                if offers:
                    self._take(min(offers, key=lambda offer: offer[0])[1])
            if self.clock == before:
                break
        return self.clock

    def _gains(self, columns: Array) -> Array:
        """The square that each column explains beyond those before it."""
        return (in_turn(columns.take(self.rows, axis=1), self._basis) @ self.left) ** 2

    def _p(self, cycle: Cycle) -> float:
        gains = self._gains(self.times.waves(cycle))
        left = self.left @ self.left - gains.sum()
        return float(f_test(gains.sum(), left, (gains > 0).sum(), self._free))

    def _add_jump(self) -> None:
        """The largest error, if it stands alone and does not fade as other errors do."""
        sizes = abs(self.left)
        place, (*_, rival) = (
            int(sizes.argmax()),
            np.partition(sizes, -_MOST_JUMPS - 1)[:-_MOST_JUMPS],
        )
        if sizes[place] > _ALONE * rival and len(self.times.ends) == 1:
            gains = self._gains(self.times.aftermath(jump := int(self.rows[place])))
            left = self.left @ self.left - gains.sum()
            if f_test(gains[1:].sum(), left, len(gains) - 1, self._free - 1) < _LEVEL / 5:
                self._take(replace(self.clock, jumps=(*self.clock.jumps, jump)))

    def _score(self, gain: Array, columns: Array | int) -> Array:
        """The change in Schwarz's criterion if so many columns explain so much."""
        n, left = len(self.rows), np.maximum(1 - gain / (self.left @ self.left), 1e-14)
        return n * np.log(left) + np.log(n) * columns

    def shifts(self, cuts: list[int], rival: Clock) -> list[int]:
        """As many of the first `cuts` as Schwarz's criterion picks, if they beat the `rival`.

        Each costs two parameters, its size and its place (Yao 1988).
        """
        gains = self._gains((self.times.steps >= np.array(cuts, int)[:, None]).astype(float))
        scores = self._score(np.cumsum(gains), 2 * np.cumsum(gains > 0))
        others = self._gains(self.times.columns(rival))
        bar = min(self._score(others.sum(), (others > 0).sum()), 0)
        return cuts[: scores.argmin() + 1] if scores.min(initial=0) < bar else []

    def _trends(self) -> Iterator[tuple[float, Clock]]:
        """The degree that Schwarz's criterion picks, over the record and within trials."""
        most = min(max(len(self.rows) // _ROWS_PER_DEGREE, 1), _HIGHEST_DEGREE)
        limits = {
            False: most,
            True: min(most, self.times.typical // 4) * (len(self.times.ends) > 1),
        }
        for within, highest in limits.items():
            if highest:
                gains = self._gains(self.times.polynomial(highest, within))
                scores = self._score(np.cumsum(gains), np.cumsum(gains > 0))
                degree = int(scores.argmin()) + 1
                found = Clock(trial_degree=degree) if within else Clock(degree)
                joined = self.clock.joined(found, self.times.length)
                if scores.min() < 0 and joined != self.clock:
                    yield scores.min(), joined

    def _cycle(self) -> Iterator[tuple[float, Clock]]:
        """The highest line of the errors' spectrum, or of the series' own.

        An autoregression all but cancels a strong cycle, which then shows only in the latter.
        """
        plain = residual(self.values, self._alone)
        spectra, size = np.array([self._spectrum(self.left), self._spectrum(plain)]), self._size
        length, tried = self.times.length, {}
        for line in set(self._lines(spectra)):
            gains = self._gains(self.times.waves(Cycle(size / line)))
            noise = max(
                (self.left @ self.left - gains.sum()) / self._free, self._around(spectra[0], line)
            )
            # Slow cycles are the commonest and the hardest to see, so they have most of the search.
            share = (line * length / size) ** -1.5 / 1.5
            tried[size / line] = f_test(gains.sum(), noise * self._free, 2, self._free) / share
        period = min(tried, key=tried.__getitem__, default=0)
        if tried and tried[period] < _LEVEL / 3:
            cycle = self._with_harmonics(self._rounded(period))
            gains = self._gains(self.times.waves(cycle))
            yield float(self._score(gains.sum(), (gains > 0).sum())), self.clock.plus(cycle)

    def _spectrum(self, values: Array) -> Array:
        placed = np.zeros(self.times.length)
        placed[self.rows] = values
        return abs(np.fft.rfft(placed, self._size))

    def _lines(self, spectra: Array) -> Iterator[float]:
        """Where each spectrum is highest, among periods that the record holds nearly twice."""
        size = self._size
        lowest = int(np.ceil(1.9 * size / self.times.length))
        for heights in spectra if size > 2 * lowest else []:
            peak = lowest + heights[lowest:].argmax()
            # The spectrum is mirrored at its end.
            left, top, right = heights[[peak - 1, peak, min(peak + 1, size - peak - 1)]]
            yield peak + (left - right) / (2 * (left - 2 * top + right) - 1e-300) * (top > left)

    def _around(self, heights: Array, line: float) -> float:
        """The errors' variance at frequencies near a line. A broad hump is no cycle."""
        reach = _NEIGHBOURS * 2 * len(heights) // self.times.length
        near = np.sort(heights[max(int(line) - reach, 0) : int(line) + reach])
        # Power is distributed exponentially, so its median is ln 2 times its mean.
        return near[len(near) // 2] ** 2 / np.log(2) / len(self.rows)

    def _rounded(self, period: float) -> Cycle:
        """The whole number of steps of which the line is a low harmonic, if it fits as well."""
        found, length = Cycle(period, drifting=True), self.times.length
        noise = self.left @ self.left / self._free
        gain = self._gains(self.times.waves(Cycle(period))).sum() / noise
        # Three standard errors of a frequency (Rife and Boorstyn 1974), in cycles over the record.
        slack = 3 * np.sqrt(6 / gain) / np.pi + 0.05
        for harmonic in (1, 2, 3):
            whole = round(harmonic * period)
            near = abs(length * harmonic / whole - length / period) < slack
            if near and (harmonic == 1 or whole * whole < length / 2):
                gains = self._gains(self.times.waves(Cycle(whole / harmonic, drifting=True)))
                rest = self.left @ self.left - gains.sum()
                if f_test(gains[2:].sum(), rest, 2, self._free) > _LEVEL / 5:
                    return Cycle(whole, (harmonic,))
        return found

    def _with_harmonics(self, cycle: Cycle) -> Cycle:
        """The harmonics that show, or all of them for a short, whole period that is no sine."""
        count = max(min(int(cycle.period / 2 + 0.1), _MOST_HARMONICS, self._free // 8), 1)
        every = cycle._replace(harmonics=tuple(sorted({*range(1, count + 1), *cycle.harmonics})))
        # The errors' spectrum understates a harmonic, so every one with a hint of it gets a test.
        places = np.round(self._size / cycle.period * np.array(every.harmonics)).astype(int)
        power = self._spectrum(self.left)[places.clip(0, self._size // 2)] ** 2 / (
            self.left @ self.left
        )
        hinted = tuple(
            k
            for k, own in zip(every.harmonics, power, strict=True)
            if own > 2 or k <= 3 or cycle.name
        )
        gains = self._gains(self.times.waves(Cycle(cycle.period, hinted, name=cycle.name)))
        gains = gains.reshape(-1, 2).sum(axis=1)
        left = self.left @ self.left - gains.sum()
        shown = f_test(gains, left, 2, self._free - 2 * len(gains) + 2) < _LEVEL / 5
        whole = abs(cycle.period - round(cycle.period)) < 0.01 or cycle.name
        short = cycle.period <= min(2 * count + 1, len(self.rows) / _CYCLES_FOR_PHASES)
        if whole and short and shown.sum() > 1:
            return every
        kept = {*cycle.harmonics, *np.array(hinted)[shown].tolist()}
        return cycle._replace(harmonics=tuple(sorted(kept)))


def every_harmonic(period: float) -> Cycle:
    """A cycle of any shape, as far as its first harmonics can draw it."""
    whole = period == round(period) and period <= 2 * _MOST_HARMONICS
    return Cycle(period, tuple(range(1, max(min(int(period / 2), 99 if whole else 6), 1) + 1)))


def level_shifts(values: Array, count: int) -> tuple[int, ...]:
    """Where the level changes most, in so many places."""
    cuts = sorted(islice(splits(values), count))
    if len(cuts) < count:
        raise ValueError(f"shifts is {count}, but a level takes {_SHORTEST_LEVEL} rows")
    return tuple(cuts)


def splits(values: Array) -> Iterator[int]:
    """Changes of level by binary segmentation: each split is the one that gains most."""
    seen = np.flatnonzero(~np.isnan(values))
    sums = np.concatenate([[0], np.cumsum(values[seen])])

    def best_split(start: int, stop: int) -> tuple[float, int]:
        cuts = np.arange(start + _SHORTEST_LEVEL, stop - _SHORTEST_LEVEL + 1)
        if not len(cuts):
            return 0.0, start
        share = (cuts - start) / (stop - start)
        excess = sums[cuts] - sums[start] - share * (sums[stop] - sums[start])
        gains = excess**2 / (share * (stop - cuts))
        return gains.max(), cuts[gains.argmax()]

    spans = {(0, len(seen)): best_split(0, len(seen))}
    while True:
        start, stop = max(spans, key=spans.__getitem__)
        gain, cut = spans.pop((start, stop))
        if not gain:
            return
        yield int(seen[cut])
        spans |= {span: best_split(*span) for span in ((start, cut), (cut, stop))}
