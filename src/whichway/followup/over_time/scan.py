"""Every target in every window, and then the rivals of each link."""

import threading
from collections.abc import Sequence

import numpy as np

from whichway.analysis.preparation import Prepared
from whichway.analysis.rivals import CORRELATED, VIEW_SHARE
from whichway.core.arrays import Array
from whichway.core.parallel import spread
from whichway.core.progress import Report
from whichway.followup.over_time.change import change
from whichway.followup.over_time.local import Local
from whichway.followup.over_time.sources import Sources
from whichway.followup.over_time.whole import Whole
from whichway.followup.over_time.windows import Windows
from whichway.followup.parts import echoes
from whichway.inference.symmetry import asymmetry

# The samples before a window that the test of symmetry needs for its filter.
_RUN_UP = 3


class Scan:
    """What was found among `series`, in arrays by source, target and window.

    The p-values allow for delays and terms, and not yet for windows or links. `slope` and `error`
    are in the data's units, at the pair's `slope_delay`. Delays count kept rows.
    """

    def __init__(
        self, data: Prepared, series: Sequence[int], windows: Windows, progress: Report
    ) -> None:
        self._data, self._series, self._windows = data, series, windows
        self._places, self._rows = windows.places(data), max(windows.rows // data.step, 1)
        self._terms = Sources(data, self._rows, windows.trials)
        self.delays = self._terms.usual
        count = len(data.names) - len(data.conditions)
        pairs, cells = (count, count), (count, count, len(windows.starts))
        self.p, self.strength, self.slope, self.error = np.full((4, *cells), np.nan)
        self.delay, self.linear = np.zeros(cells, int), np.ones(cells, bool)
        self.slope_delay, self.change_at = np.zeros((2, *pairs), int)
        self.p_change, self.discounted = np.full(pairs, np.nan), np.zeros(cells, bool)
        self.n = np.zeros(cells[1:], int)
        self._innovations = np.zeros((2, count, data.timeline.size))
        self._nonlinear = np.zeros(count, bool)

        done, lock = 0, threading.Lock()

        def one_target(target: int) -> None:
            nonlocal done
            if data.backgrounds[target].testable and data.sample(target).enough:
                self._examine(target)
            with lock:
                progress(done := done + 1, len(series))

        spread(one_target, series, rows=data.times.length * len(series) // 8)
        self._weigh_rivals()

    def _examine(self, target: int) -> None:
        data, terms = self._data, self._terms
        sources = [one for one in self._series if one != target]
        given = sorted({*data.conditions, *data.common})
        whole = Whole(data, terms, target, sources, given, self._rows)
        self._innovations[:, target], self._nonlinear[target] = whole.innovations, whole.nonlinear
        spans, blocks = self._windows.spans(), self._windows.blocks()
        model = Local(whole, terms, sources, given, [self._places(*one) for one in blocks])
        in_spans, in_blocks = ({one: i for i, one in enumerate(some)} for some in (spans, blocks))
        slopes = np.full((2, len(sources), len(spans), len(whole.delays)), np.nan)
        scores = np.zeros((len(sources), len(blocks), 3, 2 * len(whole.delays) + 1))
        for span in in_spans | in_blocks:
            places = self._places(*span)
            findings = model.within(places, span in in_blocks)
            if span in in_spans:
                self.n[target, in_spans[span]] = np.count_nonzero(whole.weights[places])
            for place, found in enumerate(findings):
                if span in in_blocks:
                    scores[place, in_blocks[span]] = found.scores
                if span in in_spans:
                    cell = sources[place], target, in_spans[span]
                    self.p[cell], self.delay[cell] = found.p, found.delay
                    self.strength[cell], self.linear[cell] = found.strength, found.linear
                    slopes[:, place, cell[2]] = found.slopes, found.errors
        for place, source in enumerate(sources):
            way = source, target
            self.p_change[way], block = change(scores[place])
            self.change_at[way] = blocks[block][0]
            # One delay serves all windows, so that their slopes can be compared.
            chi = np.nan_to_num((slopes[0, place] / (slopes[1, place] + 1e-100)) ** 2)
            evidence = np.logaddexp(0, chi / 2 - np.log(len(spans) * np.array(whole.delays)))
            best = int(evidence.sum(axis=0).argmax())
            scale = data.scale(target) / data.scale(source)
            self.slope[way], self.error[way] = slopes[:, place, :, best] * scale
            self.slope_delay[way] = whole.delays[best]

    def _weigh_rivals(self) -> None:
        """Raise the p of each link that could be an echo, a leak, or a view of one signal."""
        alpha, spans = self._data.settings.alpha, self._windows.spans()
        throughout, suspects = self._together(slice(None)), []
        for window in np.flatnonzero((self.p <= alpha).any(axis=(0, 1))).tolist():
            p = self.p[..., window]
            strength = np.where(p <= alpha, self.strength[..., window], 0)
            together = np.maximum(self._together(self._places(*spans[window])), throughout)
            slight = echoes(strength, together > 0, self._nonlinear)
            self.discounted[..., window] = slight & (p * np.isfinite(self.p).sum() <= alpha)
            p[slight] = 1
            # A view of a linear signal predicts linearly, so a curve from such a source is none.
            linear = self.linear[..., window] | self._nonlinear[:, None]
            views = (p <= alpha) & linear & (together > VIEW_SHARE * strength)
            suspects += [(*way, window) for way in np.argwhere(views).tolist()]
        # Only a suspect can be claimed wrongly as a view, so the check is corrected for those
        # alone. The caller multiplies by the number of tests.
        checked = len({(frozenset(cell[:2]), cell[2]) for cell in suspects})
        tests = np.isfinite(self.p).sum()
        for cell in suspects:
            leading = self._leading_p(cell[:2], spans[cell[2]], self.delay[cell]) * checked
            self.discounted[cell] = self.p[cell] * tests <= alpha < leading
            self.p[cell] = max(self.p[cell], 1.0 if leading > 0.5 else leading / tests)
        # What is no link wherever it shows has nothing that could change.
        only = self.discounted.any(axis=2) & ~(self.p * tests <= alpha).any(axis=2)
        self.p_change[only] = 1

    def _together(self, places: Array | slice) -> Array:
        """The information in nats that two series' innovations share, where that is significant."""
        left = self._innovations[..., places]
        used = 1.0 * (left[0] != 0)
        squares = left**2 @ used.T
        share = (left @ left.mT) ** 2 / (squares * squares.mT + 1e-300)
        nats = -np.log1p(-np.minimum(share.max(axis=0), 1 - 1e-9)) / 2
        return nats * (2 * nats * (used @ used.T) > CORRELATED)

    def _leading_p(self, pair: tuple[int, ...], span: tuple[int, int], delay: int) -> float:
        """The p of two series being views of the same signals, within a window."""
        timeline, step = self._terms.timeline, self._data.step
        places = self._places(span[0] - (delay + _RUN_UP) * step, span[1])
        at = (np.array(pair)[:, None], timeline.reach + places)
        values = np.where(timeline.observed[at], timeline.features[:, 0][at], np.nan)
        # A gap keeps the trials apart.
        laid_out = np.insert(values, np.flatnonzero(np.diff(places) > 1) + 1, np.nan, axis=1)
        if np.isfinite(values).all(axis=0).sum() <= delay + _RUN_UP:
            return 1.0
        return asymmetry(laid_out, np.ones(laid_out.shape[1]), int(delay), whiten=True)
