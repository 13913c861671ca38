"""Giving more of the error rate to tests that resemble a network's clear findings.

This is the cross-weighting of Ignatiadis and Huber (2021). A test's share is learned from other
tests alone, so it keeps its level.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from whichway.analysis.target import Examined
from whichway.analysis.together import Together
from whichway.core.arrays import Array
from whichway.inference.conditional import Evidence, line_share
from whichway.inference.dictionary import delay_shares
from whichway.inference.nodes import LINE
from whichway.inference.pvalues import SMALLEST_P

# The fixed shares count for this many links, and always keep this much of the whole.
_PRIOR_LINKS, _KEPT = 10, 0.25


def reweight(
    findings: Mapping[int, Examined], delays: Sequence[int], curved: bool, alpha: float
) -> None:
    """Change the p-values of the regression's evidence, in place."""
    tests = len(findings) * (len(findings) - 1)
    clear = {
        target: {
            source: one
            for by_source in found.evidence.values()
            for source, one in by_source.items()
            if one.term and one.p * tests <= alpha
        }.values()
        for target, found in findings.items()
    }
    fixed = dict(zip(delays, delay_shares(len(delays)), strict=True))
    fixed_form = {True: line_share(curved), False: 1 - line_share(curved)}
    for target, found in findings.items():
        others = [one for other, links in clear.items() if other != target for one in links]
        if not others:
            continue
        learned = min(len(others) / (len(others) + _PRIOR_LINKS), 1 - _KEPT)
        at_delay, in_form = Counter(one.delay for one in others), Counter(map(_is_line, others))
        for by_source in found.evidence.values():
            for source, one in by_source.items():
                if one.term is None or one.p <= SMALLEST_P:
                    continue
                gain = 1 - learned + learned * at_delay[one.delay] / len(others) / fixed[one.delay]
                form = _is_line(one)
                gain *= 1 - learned + learned * in_form[form] / len(others) / fixed_form[form]
                # A p above alpha was not looked at closely enough to be lowered.
                if gain < 1 or one.p <= alpha:
                    by_source[source] = one._replace(p=min(max(one.p / gain, SMALLEST_P), 1.0))


def same_step_p(moving: Together, findings: Mapping[int, Examined], alpha: float) -> Array:
    """The p-values within one step, weighted by the other pairs' signs and by lagged evidence.

    A link that is about as fast as the sampling shows in both, and the two tests are independent.
    """
    place = {series: place for place, series in enumerate(findings)}
    hinted = np.zeros(moving.p.shape, bool)
    for target, found in findings.items():
        for source in found.without:
            hinted[place[source], place[target]] = hinted[place[target], place[source]] = True
    pairs = np.triu(moving.p <= 1, 1)
    clear = (moving.p * pairs.sum() <= alpha) & (pairs | pairs.T)
    positive = moving.correlation > 0
    # Laplace's rule of succession, on the clear pairs other than this one.
    alike = np.where(positive, (clear & positive).sum(), (clear & ~positive).sum()) / 2 - clear
    weights = 2 * (alike + 1) / (clear.sum() / 2 - clear + 2)
    if hinted[pairs].any():
        # Half the error rate is shared by all pairs, and half by those with a hint.
        weights *= (1 + hinted / hinted[pairs].mean()) / 2
    return np.minimum(moving.p / weights, 1)


def _is_line(one: Evidence) -> bool:
    return bool(one.in_mean and one.term and one.term.linear and one.term.width == LINE)
