"""The terms that a source is tried with in a window, and their shares of its error rate."""

from functools import lru_cache

import numpy as np

from whichway.analysis.autoregression import SHORT_HISTORY, Lagged
from whichway.analysis.background import Background
from whichway.analysis.preparation import Prepared
from whichway.core.arrays import Array
from whichway.followup.parts import lag_matrix
from whichway.followup.trialwise import without_own_parts
from whichway.inference.dictionary import delay_shares
from whichway.inference.nodes import Timeline
from whichway.inference.panel import from_future

# A value, its change, its square and four cosines of its rank, each tested alone. The rest of the
# error rate is that of the products in `inference.dictionary`.
_SHARES, _LINEAR_SHARES = (0.62, 0.04, 0.1, 0.015, 0.015, 0.015, 0.015), (0.9, 0.1)
# As for a whole record, a source wanders in a window where it forgets its past fewer times than
# this.
_MEMORIES = 30
# Longer delays are tried in windows only as far as the whole record shows a parent.
_USUAL_DELAY = 20
_CACHED_PRODUCTS = 64


class Sources:
    """Every series, less its clock, at each delay. `rows` are those of a typical window.

    Attributes
    ----------
    terms, values
        For each series, a `lag_matrix` of the features that are tested, and of its plain values.
        With levels in trials, the first are measured from earlier rows and the second from later.
    products
        Gives the columns of a term, which every window asks for.
    delays, usual
        Those of the whole record, and those that every window tries.
    """

    def __init__(self, data: Prepared, rows: int, trials: int) -> None:
        given = data.settings.delay or data.settings.max_delay
        self.delays = data.delays
        self.usual = self.delays[: None if given else _USUAL_DELAY]
        adjusted = np.array([one.adjusted for one in data.backgrounds])
        ahead = adjusted
        if data.levels:
            ahead = from_future(np.nan_to_num(adjusted), data.times.trials)
            adjusted = np.array([without_own_parts(one, data.times, None)[0] for one in adjusted])
        factor = max(1 - (_MEMORIES - trials + 1) / rows, 0.5)
        forgetting = {
            i: factor
            for i, one in enumerate(data.backgrounds)
            if factor < 1 and i not in data.conditions and not data.levels
            if one.memory is not None or _persistence(one) > factor
        }
        changes = not data.settings.delay
        self.timeline = timeline = Timeline(
            adjusted, data.times.ends, data.timeline.reach, data.curved, forgetting, changes
        )
        self._shares = _SHARES if data.curved else _LINEAR_SHARES
        self.width, self.wandering = len(self._shares), set(forgetting)
        reach, features = timeline.reach, timeline.features[:, : self.width]
        self.terms = [lag_matrix(features[i], reach, self.delays) for i in timeline.probes]
        if data.levels:
            values = np.pad(timeline.vector(ahead), [(0, 0), (reach, 0)])
        else:
            squares, counts = np.nansum(adjusted**2, axis=1), np.isfinite(adjusted).sum(axis=1)
            values = (
                features[: len(adjusted), 0] * np.sqrt(squares / np.maximum(counts, 1))[:, None]
            )
        self.values = [lag_matrix(one[None], reach, self.delays) for one in values]
        self.products = lru_cache(_CACHED_PRODUCTS)(timeline.columns)

    def shares(self, delays: int) -> Array:
        """Those of the columns of `terms`, if so many delays are tried."""
        return np.outer(delay_shares(delays), self._shares).ravel()


def _persistence(series: Background) -> float:
    """The sum of a short autoregression's coefficients."""
    lagged = Lagged(series.adjusted, series.times.positions, SHORT_HISTORY)
    return float(np.linalg.lstsq(lagged.past.T, lagged.future)[0].sum())
