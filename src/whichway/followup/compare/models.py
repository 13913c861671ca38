"""One model of each target for all recordings, chosen on their pooled evidence.

With the same columns in every recording, what is estimated does not depend on its length. And a
parent too weak for any one of them is still allowed for.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from whichway.core.arrays import Array
from whichway.followup.compare.alignment import Aligned
from whichway.followup.compare.curves import FEATURES
from whichway.inference.dictionary import delay_shares
from whichway.inference.leastsquares import residual
from whichway.inference.nodes import Node, Timeline

_SHARES = np.array([0.7, 0.1, 0.1, 0.1])
# A column joins at this corrected p, and one of the target's own past on slighter evidence.
_BAR, _OWN_BAR = 0.05, 0.2
_MOST_COLUMNS, _ROWS_PER_COLUMN = 40, 12


class Column(NamedTuple):
    """A series at a delay. `feature` 0 is its value, and the others are curves."""

    series: int
    delay: int
    feature: int


class Laid:
    """A recording on a timeline. `features` go by series, feature and place."""

    def __init__(self, recording: Aligned, reach: int, curved: bool) -> None:
        self.recording, self.reach = recording, reach
        values, curves, ends = recording.values, recording.curves, recording.times.ends
        curved = curved and curves is None
        self.timeline = Timeline(values, ends, reach, curved, {}, False)
        self.features = self.timeline.features[:, FEATURES if curved else FEATURES[:1]]
        if curves is not None:
            given = np.concatenate(curves + 0 * values[:, None])
            lines = Timeline(given, ends, reach, False, {}, False).features[:, 0]
            self.features = np.hstack([self.features, lines.reshape(*curves.shape[:2], -1)])
        # The other features would more than treble the memory that all recordings take.
        self.timeline.features = self.features
        self.usable: Array = np.asarray(self.timeline.observed.any(axis=1))

    def column(self, series: int, delay: int, feature: int) -> Array:
        return self.features[series, feature, self.reach - delay :][: self.timeline.size]

    def rows(self, target: int, columns: Sequence[Column]) -> Array:
        """Where the target was observed, and all of the columns that this recording has."""
        nodes = {Node(*one[:2]) for one in columns if self.usable[one.series]} | {Node(target, 0)}
        where = self.timeline.vector(self.recording.where)
        return np.logical_and.reduce([where, *map(self.timeline.seen, nodes)])

    def products(self, vector: Array, power: int = 1) -> Array:
        """Inner products with every column, by series, feature and delay from 1."""
        padded = np.concatenate([np.zeros(self.reach - 1), vector, np.zeros(self.reach)])
        features = self.features if power == 1 else self.features**power
        flat = features.reshape(-1, features.shape[2])
        shifted = np.ascontiguousarray(sliding_window_view(padded, self.reach))
        return (flat @ shifted).reshape(*features.shape[:2], -1)


class _Search:
    """What every column would add to one recording's model, which grows by a column at a time."""

    def __init__(self, laid: Laid, target: int) -> None:
        self._laid, self._used = laid, 1.0 * laid.rows(target, [Column(target, 1, 0)])
        self._left = laid.column(target, 0, 0) * self._used
        self._basis = np.empty((0, len(self._left)))
        self._sizes, self._cross = laid.products(self._used, 2), laid.products(self._left)
        self._spare, self.rows = self._sizes.copy(), self._used.sum()
        self.add(self._used)

    def add(self, column: Array) -> None:
        added = residual(column * self._used, self._basis)
        if (size := added @ added) > 1e-9 * self.rows:
            added = added / size**0.5
            along, slope = self._laid.products(added), added @ self._left
            self._basis = np.concatenate([self._basis, [added]])
            self._left -= slope * added
            self._spare -= along**2
            self._cross -= slope * along

    def z(self) -> Array:
        """Each column's score, in standard errors. It is 0 for one that adds nothing new."""
        spare = np.where(self._spare > 1e-7 * self._sizes, self._spare, np.inf)
        free = max(self.rows - len(self._basis), 0)
        return self._cross * np.sqrt(free / (spare * (self._left @ self._left + 1e-12) + 1e-300))


def model(recordings: Sequence[Laid], target: int, rows: int, history: int | None) -> list[Column]:
    """Forward selection: first the target's own past, and then any series.

    A column counts if its scores agree in sign or are large in size, over the recordings. `rows`
    are those of a recording that must have room for the model.
    """
    from scipy.special import chdtrc  # Slow to import.

    usable = [one for one in recordings if one.usable[target]]
    searches, chosen = [_Search(one, target) for one in usable], list[Column]()

    def take(column: Column) -> None:
        chosen.append(column)
        for search, laid in zip(searches, usable, strict=True):
            search.add(laid.column(*column))

    for lag in range(history or 1):
        take(Column(target, lag + 1, 0))
    count, width, reach = *recordings[0].features.shape[:2], recordings[0].reach
    own = np.outer(_SHARES[:width] / _SHARES[:width].sum(), delay_shares(reach))
    bars = np.repeat([own * _BAR / count], count, axis=0)
    bars[target] = own * _OWN_BAR * (np.arange(reach) < (history or reach))
    # Each column of a clock biases a score by about 1 / √n, which adds up as a weak link would.
    bias = sum(2 * len(one.recording.clock) / one.recording.times.length**0.5 for one in usable)
    room = min(_MOST_COLUMNS, max(rows // _ROWS_PER_COLUMN, 4))
    # A driven series would stand in for any of its driver's own past that found no room. So that
    # may fill it, and the other series then get half as much again.
    for allowed in (np.arange(count) == target, np.ones(count, bool)):
        most = room if not allowed.all() else max(room, len(chosen) + room // 2)
        while searches and len(chosen) < most:
            z = np.array([search.z() for search in searches])
            agreeing = np.maximum(abs(z.sum(axis=0)) - bias, 0) ** 2 / len(z)
            large = np.square(z).sum(axis=0)
            p = 2 * np.minimum(chdtrc(1, agreeing), chdtrc(len(z), large))
            passing = (p < bars) & allowed[:, None, None]
            if not passing.any():
                break
            # The p-values of strong parents underflow, so what they explain ranks them.
            gain = np.where(passing, large + 2 * np.log(bars + 1e-300), -np.inf)
            series, feature, place = np.unravel_index(gain.argmax(), gain.shape)
            take(Column(int(series), int(place) + 1, int(feature)))
    return chosen
