"""Choosing θ for each target, and giving its fits in the data's own units."""

from typing import Any

import numpy as np

from whichway.core.arrays import Array
from whichway.core.kernels.crossmap import correlation
from whichway.core.kernels.localfit import local_fits, local_forecasts
from whichway.followup.smap.series import Series
from whichway.followup.smap.states import Layout, Library

THETAS = np.array([0, 0.125, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8])


class Fit:
    """The S-maps of some targets. Each array is NaN where a row or a target has no fit."""

    def __init__(
        self, series: Series, layout: Layout, targets: list[int], scales: Array, thetas: Array
    ) -> None:
        self.series, self.layout, self.targets = series, layout, targets
        self.scales, self.thetas = scales, thetas
        count, length = len(targets), series.length
        self.slopes = np.full((len(scales), count, length), np.nan)
        self.intercept, self.predicted, self.observed = np.full((3, count, length), np.nan)
        self.skill, self.error = np.full((2, count, len(thetas)), np.nan)
        self.best_theta, self.rows = np.full(count, np.nan), np.zeros(count, int)
        for library in layout.libraries(series.channels, targets, length):
            self.rows[[targets.index(target) for target in library.targets]] = len(library.times)
            if len(library.times) >= layout.least_rows:
                self._fit(library)

        few = f"too few complete rows: at least {layout.least_rows} are needed"
        if np.isnan(self.best_theta).all():
            raise ValueError(f"{few}, and there are {self.rows.max()}")
        self.notes = [
            f"{series.names[target]} has {few}."
            for target, theta in zip(targets, self.best_theta, strict=True)
            if np.isnan(theta)
        ]

    def _fit(self, library: Library) -> None:
        def run(fit: Any, targets: Any, thetas: Array) -> Array:
            given = library.states, self.scales, library.futures[targets], library.times, thetas
            return np.asarray(fit(*given, self.layout.theiler))

        if len(self.thetas) == 1:
            fits = run(local_fits, slice(None), self.thetas)[0]
            best = self._score(library, fits[None, :, -1])
        else:
            # In this order each θ is twice the last where it can be, which is cheapest.
            order = np.lexsort((self.thetas, np.frexp(self.thetas)[0]))
            forecasts = run(local_forecasts, slice(None), self.thetas[order])
            best = self._score(library, forecasts[np.argsort(order)])
            fits = np.empty((len(best), len(self.scales) + 1, len(library.times)))
            for choice in np.unique(best):
                fits[best == choice] = run(local_fits, best == choice, self.thetas[[choice]])[0]

        series, samples = self.series, library.samples
        channels = [channel for channel, _ in self.layout.coordinates]
        spreads, means = series.spreads[channels, None], series.means[channels, None]
        for target, choice, fit in zip(library.targets, best, fits, strict=True):
            place, spread = self.targets.index(target), series.spreads[target]
            slopes, predicted = fit[:-1] * spread / spreads, fit[-1] * spread + series.means[target]
            origin = (fit[:-1] * (library.states + means / spreads)).sum(axis=0)
            self.best_theta[place] = self.thetas[choice]
            self.slopes[:, place, samples] = slopes
            self.predicted[place, samples] = predicted
            self.intercept[place, samples] = predicted - origin * spread
            self.observed[place, samples] = series.values[target, samples + self.layout.horizon]

    def _score(self, library: Library, forecasts: Array) -> Array:
        """Record the skill of `forecasts[θ, target]`, and return each target's best θ's place.

        The error decides. Leaving a row out makes the correlation of a useless forecast negative,
        and less so at a higher θ, which it would therefore choose for noise.
        """
        errors = np.sqrt(((forecasts - library.futures) ** 2).mean(axis=2))
        for i, (target, future) in enumerate(zip(library.targets, library.futures, strict=True)):
            place = self.targets.index(target)
            self.error[place] = errors[:, i] * self.series.spreads[target]
            self.skill[place] = [correlation(one.copy(), future) for one in forecasts[:, i]]
        # Of errors that differ by rounding alone, the most nearly linear has it.
        return np.asarray((errors <= errors.min(axis=0) + 1e-9).argmax(axis=0))

    def variables(self) -> dict[str, Any]:
        count, lengths = self.series.count, self.layout.m[: self.series.count]
        latest = np.cumsum([0, *lengths[:-1]])
        over_time, over_theta = ("target", "time"), ("target", "theta")
        found = {
            "coefficient": (("source", *over_time), self.slopes[latest]),
            "intercept": (over_time, self.intercept),
            "predicted": (over_time, self.predicted),
            "observed": (over_time, self.observed),
            "skill": (over_theta, self.skill),
            "error": (over_theta, self.error),
            "spread": ("source", self.series.spreads[:count]),
            "best_theta": ("target", self.best_theta),
            "n": ("target", self.rows),
        }
        if max(lengths) > 1:
            by_lag = np.full((count, len(self.targets), max(lengths), self.slopes.shape[2]), np.nan)
            for source, (start, m) in enumerate(zip(latest, lengths, strict=True)):
                by_lag[source, :, :m] = self.slopes[start : start + m].swapaxes(0, 1)
            found["coefficient_by_lag"] = ("source", "target", "lag", "time"), by_lag
        return found

    def coordinates(self) -> dict[str, Any]:
        series, longest = self.series, max(self.layout.m[: self.series.count])
        found = {
            "source": series.labels(range(series.count)),
            "target": series.labels(self.targets),
            "theta": self.thetas.copy(),
            **series.times(),
        }
        return found | ({"lag": self.layout.tau * np.arange(longest)} if longest > 1 else {})
