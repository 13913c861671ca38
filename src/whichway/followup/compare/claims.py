"""From every recording's estimates to the links that hold in each group, and those that differ."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from whichway.analysis.rivals import VIEW_SHARE
from whichway.core.arrays import Array
from whichway.followup.compare import tests
from whichway.followup.compare.estimates import Estimates
from whichway.followup.compare.measures import Measure
from whichway.followup.compare.tests import Sample, Tested
from whichway.followup.parts import echoes
from whichway.inference.pvalues import SMALLEST_P, holm

# Arrangements are drawn so that this many are expected beyond the level, between these limits.
_BEYOND, _FEWEST_ARRANGEMENTS, _MOST_ARRANGEMENTS = 50, 1000, 10**5
# Innovations count as correlated at this level. That only calls for a check.
_CORRELATED = 0.05


class Claims:
    """The tests, in arrays by group or contrast and then by link, which is source × count + target.

    `groups` list each group's recordings, in the order of their subjects if they are `paired`.
    `sharing` is that of `Aligned`, and `nonlinear` marks the targets whose dynamics are.
    """

    def __init__(
        self, found: Sequence[Estimates], kinds: Sequence[Measure], groups: Sequence[Sequence[int]],
        paired: bool, sharing: Array, nonlinear: Array, alpha: float, seed: int,
    ) -> None:  # fmt: skip
        self._alpha, self._random, self._count = alpha, np.random.default_rng(seed), len(nonlinear)
        self._kinds, self._shares = kinds, np.array([one.share for one in kinds])
        self._upper = np.array([one.strength for one in kinds])

        def stacked(name: str, group: Sequence[int]) -> Array:
            values = np.array([getattr(found[place], name) for place in group])
            return values.reshape(len(group), self._count**2, -1)

        def samples(name: str, noise: str = "") -> list[Sample]:
            return [
                Sample(
                    stacked(name, one),
                    _inflation(sharing[list(one)]),
                    stacked(noise, one) if noise else 0.0,
                )
                for one in groups
            ]

        within, sizes = samples("links", "link_noise"), samples("effects", "effect_noise")
        self.contrasts = list(combinations(range(len(groups)), 2))
        between = [
            [sizes[a].less(sizes[b])] if paired else [sizes[a], sizes[b]] for a, b in self.contrasts
        ]
        self.small_groups, self.small_contrasts = (
            [tests.least_p(*(len(one.values) for one in some)) > alpha for some in family]
            for family in ([[one] for one in within], between)
        )
        self._families = max(2 - all(self.small_groups) - all(self.small_contrasts), 1)

        self.means = [tests.mean(one) for one in within]
        by_measure = np.array([one.p(self._upper) for one in self.means]) / self._shares
        self.p, self.best = _least(by_measure)
        # Each link is described by the strength, and the delay, that show it best in any group.
        evidence = np.nan_to_num(by_measure, nan=np.inf).min(axis=0)
        self.strength = np.where(self._upper, evidence, np.inf).argmin(axis=1)
        rivals = samples("gains"), samples("leads"), samples("together")
        self.discounted = self._weigh_rivals(*rivals, nonlinear)
        self.p_adjusted = self._adjusted(self.p, [[one] for one in within], self._upper)

        self.differences = [
            tests.mean(*some) if paired else tests.difference(*some) for some in between
        ]
        by_measure = np.reshape([one.p() for one in self.differences], (-1, *evidence.shape))
        self.p_difference, self.best_difference = _least(by_measure / self._shares)
        # What is no link wherever it shows has nothing that could differ.
        stands = self.p * np.isfinite(self.p).sum() <= alpha
        for p, pair in zip(self.p_difference, map(list, self.contrasts), strict=True):
            p[self.discounted[pair].any(axis=0) & ~stands[pair].any(axis=0)] = 1
        self.p_difference_adjusted = self._adjusted(self.p_difference, between, self._upper & False)

    def _adjusted(self, p: Array, samples: Sequence[Sequence[Sample]], upper: Array) -> Array:
        """The larger of Holm's p, over the whole family, and that of the permutation test."""
        from scipy.special import stdtrit  # Slow to import.

        out, tested = np.full(p.shape, np.nan), np.isfinite(p)
        out[tested] = np.minimum(self._families * holm(p[tested]), 1)
        count = int(np.clip(_BEYOND / self._alpha, _FEWEST_ARRANGEMENTS, _MOST_ARRANGEMENTS))
        for own, links, some in zip(out, tested, samples, strict=True):
            sizes = [len(one.values) for one in some]
            if (own <= self._alpha).any():
                tails = self._alpha * self._shares / links.sum() / np.where(upper, 1, 2)
                scales = -stdtrit(sum(sizes) - len(sizes), tails)
                values = [one.values[:, links] for one in some]
                guard = tests.permuted(values, scales, upper, count, self._random)
                # Beyond the reach of the arrangements that were drawn, the t test speaks alone.
                guard[guard < 1.5 / count] = 0
                own[links] = np.maximum(own[links], guard)
            own[links] = np.maximum(own[links], tests.least_p(*sizes))
        return out.clip(SMALLEST_P)

    def _weigh_rivals(
        self, gains: list[Sample], leads: list[Sample], together: list[Sample], nonlinear: Array
    ) -> Array:
        """Raise the p of each link that could be an echo, a leak or a view. Mark those it cost."""
        alpha, total, square = self._alpha, np.isfinite(self.p).sum(), (self._count, self._count)
        before, leading = self.p.copy(), np.zeros(self.p.shape)
        views = np.zeros(self.p.shape, bool)
        curved = np.array([one.curved for one in self._kinds])
        lines = self._shares[~curved] / self._shares[~curved].sum()
        for group, p in enumerate(self.p):
            strength = self.means[group].estimate[np.arange(len(p)), self.strength]
            strength = np.where(p <= alpha, np.maximum(strength, 1e-12), 0)
            within = tests.mean(together[group])
            shared = np.where(within.p(True) < _CORRELATED, within.estimate, 0)[:, 0]
            # Little is new in a regular driver, so its link is weighed by all that it predicts.
            gain = tests.mean(gains[group]).estimate[:, 0]
            nats = np.where((p <= alpha) & (gain > 0), gain, strength).reshape(square)
            p[echoes(nats, shared.reshape(square) > 0, nonlinear).ravel()] = 1
            # A view of a linear signal predicts linearly, so a curve from such a source is none.
            linear = ~curved[self.best[group]] | np.repeat(nonlinear, self._count)
            views[group] = (p <= alpha) & linear & (shared > VIEW_SHARE * strength)
            leading[group] = _least(tests.mean(leads[group]).p(self._upper[~curved]) / lines)[0]
        # Only a suspect can be claimed wrongly as a view, so the check is corrected for those.
        pairs = views.reshape(-1, *square)
        leading *= (pairs | pairs.mT).sum() / 2
        raised = np.where(leading > 0.5, 1, leading / max(total, 1))
        self.p[views] = np.maximum(self.p, raised)[views]
        return (before * total <= alpha) & (self.p * total > alpha)


def _least(p: Array) -> tuple[Array, Array]:
    """The least p along the last axis, and its place. It is NaN if all are."""
    known = np.nan_to_num(p, nan=np.inf, posinf=np.inf)
    least = known.min(axis=-1)
    return np.where(np.isinf(least), np.nan, np.minimum(least, 1)), known.argmin(axis=-1)


def _inflation(sharing: Array) -> float:
    """Recordings that were measured from their mean course are a little alike.

    With G of them, their links differ by (G − 2) / (G − 1) of what they did, and their errors have
    a correlation of 1 / (G − 1)², which makes G / (G − 2) in the variance. This covers both.
    """
    count = sharing.max()
    return math.pow(count / (count - 2), 1.5) if count else 1.0


def interval(tested: Tested) -> tuple[Array, Array]:
    """The ends of a 95% interval."""
    from scipy.special import ndtri, stdtrit  # Slow to import.

    reach = np.maximum(stdtrit(tested.df, 0.975) * tested.error, ndtri(0.975) * tested.floor)
    return tested.estimate - reach, tested.estimate + reach
