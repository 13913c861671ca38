"""Giving more of the error rate to the delays and the form that a network's clear links have.

This is the cross-weighting of Ignatiadis and Huber (2021). A target's shares are learned from the
other targets alone, so its own tests keep their level.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from whichway.analysis.target import Findings
from whichway.inference.conditional import Evidence, line_share
from whichway.inference.dictionary import delay_shares
from whichway.inference.nodes import LINE
from whichway.inference.pvalues import SMALLEST_P

# The fixed shares count for this many links, and always keep this much of the whole.
_PRIOR_LINKS, _KEPT = 10, 0.25


def reweight(
    findings: Mapping[int, Findings], delays: Sequence[int], curved: bool, alpha: float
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


def _is_line(one: Evidence) -> bool:
    return bool(one.in_mean and one.term and one.term.linear and one.term.width == LINE)
