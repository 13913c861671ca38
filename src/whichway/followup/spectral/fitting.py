"""From cleaned series to the models of a spectrum and of its tests, or to why there are none."""

from collections.abc import Hashable

import numpy as np

from whichway.core.arrays import Array
from whichway.followup.spectral import order as orders
from whichway.followup.spectral.cleaning import Cleaned
from whichway.followup.spectral.model import FLOOR, Model, wandering
from whichway.followup.spectral.windows import Record, Windows
from whichway.reading.names import listed
from whichway.recording import Recording

# A series wanders if it forgets its past fewer than this many times in the record, and four more
# for each slow column of the clock, as in `analyse`.
_MEMORIES, _MEMORIES_PER_COLUMN = 30, 4
# A root that multiplies a series by more than e to this power in an unbroken run is no walk's.
_EXPLOSIVE = 8
# A series grows if its steps become so many times as large.
_GROWTH = 30
# A false link can itself raise the order above Schwarz's. So that order has this share of the error
# rate, and any higher one the rest.
_SURE_SHARE = 0.75
# Below this share of variance in its errors, the floor sets the size of a link into a series.
_EXACT = 100 * FLOOR
# Errors that the others' errors explain but for this share leave a source little to show.
_ALIKE = 1e-3


class Fitted:
    """One autoregression of the usable `names`, forwards and backwards.

    Attributes
    ----------
    order, limit
        The number of lags, and the most that were tried; 0 if the order was given.
    share
        The part of the error rate that tests at this order may use.
    wandering, slow
        The places of the series that may have a unit root, and the clock's slow columns.
    recording, clock
        The series as given, and the columns that were taken out of them, if any.
    """

    def __init__(
        self, data: Cleaned, recording: Recording, order: int | None, most: int | None
    ) -> None:
        self.names, self.notes = list(data.names), list[str]()
        self.left_out: dict[Hashable, str] = recording.unusable | data.left_out
        self._data, self.recording, self.clock = data, recording, data.columns
        record = self._record(data.values, order or 1)
        found = self._search(record, order, most)
        if dependent := orders.dependent(found.windows):
            for place, parts in dependent.items():
                made_of = listed(self.names[part] for part in parts)
                kind = "a combination" if len(parts) > 1 else "a copy"
                why = f"it is {kind} of {made_of}" if parts else "it is constant in the rows used"
                self.left_out[self.names[place]] = why
            kept = [place for place in range(len(self.names)) if place not in dependent]
            self.names = [self.names[place] for place in kept]
            record = self._record(data.values[kept], order or 1)
            found = self._search(record, order, most)
        self.order, sure, self.limit, windows = found

        if data.own and not order:
            self.order = orders.pruned(Windows(record, self.order, data.own), self._spent)
        self.share = 1.0 if order else _SURE_SHARE if self.order <= sure else 1 - _SURE_SHARE

        times, order = data.times, self.order
        # Each new trial forgets the one before.
        memories = _MEMORIES - len(times.ends) + 1
        self.slow = data.clock.slow_columns(times.length / _MEMORIES)
        reach = min((memories + _MEMORIES_PER_COLUMN * self.slow) / len(windows.rows), 0.5)
        room = memories > 0 and self._fits(record, order + 1)
        self.wandering = wandering(windows, order, reach) if room else []
        lags = order + bool(self.wandering)
        self.windows = windows.shortened(record, lags, data.own, data.columns)
        self.forward, self.backward = self.models([])
        self.radius = self.forward.radius
        self._check()

    def models(self, extended: list[int]) -> tuple[Model, Model]:
        """Forwards and backwards, with one more lag of the series `extended`."""
        spent = round(self._spent * len(self.windows.rows))
        return (
            Model(self.windows, self.order, spent, False, extended),
            Model(self.windows, self.order, spent, True, extended),
        )

    @property
    def _spent(self) -> float:
        return self._data.spent / self._data.times.length

    @property
    def _margin(self) -> int:
        """The rows at the ends of a trial that only serve to measure its own parts from."""
        return 2 * self._data.own.size if self._data.own else 0

    def _fits(self, record: Record, lags: int) -> bool:
        usable = record.room(lags + self._margin)[-1] * (1 - self._spent)
        return bool(usable >= orders.rows_needed(len(self.names), lags))

    def _record(self, values: Array, lags: int) -> Record:
        series = [name for name in self.names if name in self.recording.series]
        if len(series) < 2:
            why = "".join(f" {name} cannot be used: {why}." for name, why in self.left_out.items())
            raise ValueError(f"a spectrum takes 2 usable series, and found {len(series)}.{why}")
        if len(values) * (lags + 1) > orders.MOST_COLUMNS:
            raise ValueError(
                f"{len(values)} series can have {orders.MOST_COLUMNS // len(values) - 1} lags at "
                f"most, not {lags}; lower the order, or choose fewer columns"
            )
        record = Record(values, self._data.times, self.recording.where)
        if not self._fits(record, lags):
            gaps = np.isnan(values).sum(axis=1)
            worst = f" {self.names[gaps.argmax()]} lacks the most values, {gaps.max():,}."
            steps = lags + self._margin
            raise ValueError(
                f"too few rows: a model of {len(values)} series at order {lags} needs "
                f"{int(np.ceil(orders.rows_needed(len(values), lags) / (1 - self._spent))):,} at "
                f"which every series is known, with {steps} more before it in the trial, and "
                f"there are {record.room(steps)[-1]:,}.{worst * bool(gaps.any())}"
            )
        return record

    def _search(self, record: Record, order: int | None, most: int | None) -> orders.Order:
        if order:
            return orders.Order(order, order, 0, Windows(record, order))
        found = orders.choose(record, most, bool(self._data.own), self._spent)
        fitting = (lags for lags in range(found.lags, 0, -1) if self._fits(record, lags))
        return found._replace(lags=next(fitting))

    def _grows(self, name: Hashable) -> bool:
        """Whether a series' typical step is far larger late in its trials than early."""
        values, times = (
            (self.recording.series | self.recording.conditions)[name],
            self._data.times,
        )
        steps, share = abs(np.diff(values)), (times.positions / times.lengths[times.trials])[1:]
        seen = (steps > 0) & (share > 0)
        early, late = steps[seen & (share < 0.3)], steps[seen & (share > 0.8)]
        return bool(len(early) and len(late) and np.median(late) > _GROWTH * np.median(early))

    def _check(self) -> None:
        covariance, runs = self.forward.covariance, self.windows.runs
        typical = (runs[1] - runs[0] + 1) @ (runs[1] - runs[0] + 1) / len(self.windows.rows)
        if np.log(max(self.radius, 1)) * typical > _EXPLOSIVE:
            said = f"fitted model is unstable: it grows by a factor of {self.radius:.4g} a step"
            if growing := [name for name in self.names if self._grows(name)]:
                raise ValueError(
                    f"the {said}, so it has no spectrum. Take logarithms of {listed(growing)}, or "
                    "a stretch that does not grow"
                )
            self.notes.append(
                f"The {said}, though no series clearly does. A few extreme rows can do that, and "
                "the spectra are then not to be trusted."
            )
        wanted = np.array([name in self.recording.series for name in self.names])
        names, exact = np.array([str(name) for name in self.names]), covariance.diagonal() < _EXACT
        alike = np.linalg.inv(covariance).diagonal() * covariance.diagonal() > 1 / _ALIKE
        if drifting := [self.names[i] for i in self.wandering if wanted[i]]:
            self.notes.append(
                f"{listed(drifting)} may drift without returning. The tests allow for that, but "
                "values near frequency 0 are uncertain."
            )
        if (wanted & exact).any():
            self.notes.append(
                f"The past predicts {listed(names[wanted & exact])} all but exactly, so rounding "
                "sets the size of any link into it."
            )
        if (wanted & alike).any():
            self.notes.append(
                f"Within a step, {listed(names[wanted & alike])} all but follow from the other "
                "series, so links from them can hide. Leave one of them out."
            )
        if 1 < self.order == self.limit:
            self.notes.append(
                f"The order reached its limit of {self.limit} lags, so the model may be too short."
            )
