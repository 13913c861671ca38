"""One target's model fitted in a window, and what each source adds to it there."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.followup.over_time.sources import Sources
from whichway.followup.over_time.whole import Whole
from whichway.inference.design import FEWEST_ROWS
from whichway.inference.leastsquares import leverages, orthonormal, residual, robust_p
from whichway.inference.nodes import CHANGE

# A term that the whole record lacks joins a window's model at this corrected p, so many at most.
_LOCAL_BAR, _LOCAL_TERMS = 0.05, 3
# Of a source's terms, so many of the best get the robust test, if their plain p is below this.
_LOOKS, _PROMISING = 3, 0.5
# So many values of the terms are gathered at a time, which keeps them in the cache.
_CELLS = 2**16


class Finding(NamedTuple):
    """One source in one window. `p` allows for all its terms, and the rest describe the best.

    `slopes` and `errors` are those of its value at each delay. `scores` serve the test of change:
    for each delay's line and square, and last for the whole link, they are a
    score, its information and its variance.
    """

    p: float
    delay: int
    strength: float
    linear: bool
    slopes: Array
    errors: Array
    scores: Array | None


class _Fit:
    """A response in a window, given some weighted columns."""

    def __init__(self, columns: Array, response: Array, rows: float) -> None:
        self.basis = orthonormal(columns)
        self.left, self.free = residual(response, self.basis), rows - len(self.basis)
        self.square, self.leverage = self.left @ self.left + 1e-300, leverages(self.basis)

    def screened(self, terms: Array, places: Array, weights: Array, shares: Array) -> Array:
        """Roughly the log of each term's p over its share, if the spread were constant."""
        vectors, step = np.concatenate([[self.left], self.basis]) * weights, _CELLS // len(shares)
        sizes, along = np.zeros(len(shares)), np.zeros((len(vectors), len(shares)))
        for part in (slice(at, at + step) for at in range(0, len(places), step)):
            some = terms[places[part], : len(shares)]
            along += vectors[:, part] @ some
            sizes += weights[part] ** 2 @ np.square(some, out=some)
        spare = sizes - np.einsum("ij,ij->j", along[1:], along[1:])
        explained = along[0] ** 2 / np.where(spare > 1e-8 * sizes, spare, np.inf)
        chi = -(self.free - 1) * np.log1p(-np.minimum(explained / self.square, 1 - 1e-12))
        return -chi / 2 - np.log1p(np.pi / 2 * chi) / 2 - np.log(shares)

    def tested(self, columns: Array) -> tuple[float, float]:
        """The robust p of some columns, and the information in nats that they add."""
        added = orthonormal(columns, self.basis)
        share = min(np.square(added @ self.left).sum() / self.square, 1 - 1e-12)
        nats = -math.log1p(-share) / 2 - len(added) / self.free / 2
        return robust_p(added, self.left, self.free, self.leverage), max(nats, 0.0)


class Local:
    """The fits of `whole` in windows. `blocks` hold the places that the test of change compares."""

    def __init__(
        self, whole: Whole, made: Sources, sources: Sequence[int], given: Sequence[int],
        blocks: Sequence[Array],
    ) -> None:  # fmt: skip
        self._whole, self._made, self._sources, self._given = whole, made, sources, given
        self._shares = made.shares(len(whole.delays))
        blocks = [places for places in map(self._used, blocks) if places is not None]
        self._links = {source: self._constant_link(source, blocks) for source in whole.terms}

    def _used(self, places: Array) -> Array | None:
        places = places[self._whole.weights[places] > 0]
        fewest = max(FEWEST_ROWS - 1, len(self._whole.owners) + FEWEST_ROWS // 2)
        return places if len(places) * self._whole.independent >= fewest else None

    def _constant_link(self, source: int, blocks: Sequence[Array]) -> Array:
        """The source's terms with the same coefficients in all blocks, while the others vary."""
        whole, terms = self._whole, self._whole.terms[source]
        gram, cross = np.zeros((len(terms),) * 2), np.zeros(len(terms))
        for places in blocks:
            columns, owners = whole.columns(places)
            others = columns[[source not in owner for owner in owners]]
            fit = _Fit(others, whole.response[places], len(places))
            own = residual(terms[:, places], fit.basis)
            left = residual(fit.left, orthonormal(own))
            weight = fit.free / (left @ left + 1e-9 * fit.square + 1e-100)
            gram, cross = gram + weight * own @ own.T, cross + weight * own @ fit.left
        return np.linalg.lstsq(gram, cross)[0] @ terms

    def within(self, window: Array, compared: bool) -> list[Finding]:
        """What each source adds at these places of the timeline, unless they are too few."""
        if (places := self._used(window)) is None:
            return []
        whole, series = self._whole, [*self._sources, *self._given]
        rows, response = len(places) * whole.independent, whole.response[places]
        columns, owners = whole.columns(places)

        # A parent that acts only here must not leave its credit to another source.
        fit, screens = _Fit(columns, response, rows), {}
        for _ in range(_LOCAL_TERMS * (len(series) > 1)):
            screens = {one: self._screened(fit, one, places) for one in series}
            best = min(series, key=lambda one: screens[one].min())
            if screens[best].min() > math.log(_LOCAL_BAR / len(series)) or fit.free < FEWEST_ROWS:
                break
            columns = np.concatenate(
                [columns, self._term(best, places, int(screens[best].argmin()))]
            )
            owners.append({best})
            fit, screens = _Fit(columns, response, rows), {}

        found = []
        for source in self._sources:
            kept = [source not in owner for owner in owners]
            own = whole.responses.get(source, whole.response)[places]
            null = fit if all(kept) else _Fit(columns[kept], own, rows)
            screen = screens.get(source) if null is fit else None
            found.append(self._finding(source, null, places, screen, compared))
        return found

    def _screened(self, fit: _Fit, series: int, places: Array) -> Array:
        weights = self._whole.weights[places]
        return fit.screened(self._made.terms[series], places, weights, self._shares)

    def _term(self, series: int, places: Array, column: int) -> Array:
        return self._made.terms[series][None, places, column] * self._whole.weights[places]

    def _at_delays(self, matrix: Array, places: Array) -> Array:
        """The weighted rows of a matrix with a column for each delay, as columns."""
        return matrix[places, : len(self._whole.delays)].T * self._whole.weights[places]

    def _finding(
        self, source: int, null: _Fit, places: Array, screen: Array | None, compared: bool
    ) -> Finding:
        made, weights = self._made, self._whole.weights[places]
        screen = self._screened(null, source, places) if screen is None else screen
        order = np.argsort(screen)[:_LOOKS].tolist()
        rough = math.exp(screen[order[0]])
        best = rough if rough > _PROMISING else 1.0, 0, 0.0, True
        for column in order:
            if math.exp(screen[column]) < min(best[0], _PROMISING):
                p, nats = null.tested(self._term(source, places, column))
                place, feature = divmod(column, made.width)
                best = min(
                    best, (p / self._shares[column], made.delays[place], nats, feature < CHANGE)
                )
        for term, share in self._whole.products.get(source, []):
            probed = made.timeline.probed(term, source)
            p, nats = null.tested(made.products(probed)[:, places] * weights)
            delay = min(node.delay for node in term.nodes if node.channel == source)
            best = min(best, (p / share, delay, nats, False))

        # The line that is tested is an instrument for the source's value.
        lines = residual(self._at_delays(made.terms[source][:, :: made.width], places), null.basis)
        sizes = np.vecdot(lines, self._at_delays(made.values[source], places))
        sizes[abs(sizes) < 1e-9 * len(places)] = np.nan
        along = lines @ null.left
        left = null.left - (along / (np.vecdot(lines, lines) + 1e-300))[:, None] * lines
        errors = np.sqrt(self._variance(lines, left, null)) / abs(sizes)
        scores = self._scores(source, null, places, lines) if compared else None
        return Finding(min(best[0], 1.0), *best[1:], along / sizes, errors, scores)

    def _variance(self, columns: Array, left: Array, null: _Fit) -> Array:
        """That of each column's score: the larger of White's (HC2) and the usual one."""
        squares = left**2 / np.maximum(1 - null.leverage, 1e-4)
        usual = np.vecdot(columns, columns) * np.vecdot(left, left) / null.free
        return np.maximum(np.vecdot(columns**2, squares) / self._whole.independent, usual)

    def _scores(self, source: int, null: _Fit, places: Array, lines: Array) -> Array:
        """Scores against a constant link, weighted by the window's spread."""
        made, link, left = self._made, np.zeros(len(places)), null.left
        if source in self._links:
            link = residual(self._links[source][places], null.basis)
            left = residual(self._whole.response[places], null.basis) - link
        squares = 0 * lines
        if made.width > CHANGE:
            curves = made.terms[source][:, CHANGE :: made.width]
            squares = residual(self._at_delays(curves, places), null.basis)
        # The level of a source that wanders has no Gaussian score, so its probe stands in.
        columns = np.concatenate([lines, squares, [link * (source not in made.wandering)]])
        spread, sizes = left @ left / null.free + 1e-100, np.vecdot(columns, columns)
        variance = self._variance(columns, left, null) / spread
        return np.array([columns @ left, sizes, variance]) * (sizes > 1e-12 * len(places)) / spread
