"""From the scans to corrected p-values and to conclusions in plain words."""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from whichway.analysis.column import Column
from whichway.analysis.result import Name, Scan, Verdict
from whichway.analysis.scan import CROSS_MAPPED, ECHO, TOO_SHORT
from whichway.inference.pvalues import holm

# Series this well correlated are one signal, as far as prediction can tell.
_SYNCHRONISED = 0.9995


def corrected(scans: list[Scan]) -> list[Scan]:
    """Fill in `p_adjusted`: Bonferroni's correction over indices, then Holm's over directions.

    Indices that do not decide are corrected as if they did, without weighing on those that do.
    """
    indices = Counter((scan.source, scan.target) for scan in scans if scan.decides)
    best = dict.fromkeys(indices, 1.0)
    for scan in scans:
        if scan.decides:
            way = scan.source, scan.target
            best[way] = min(best[way], scan.p * indices[way])
    final = dict(zip(best, holm(np.array(list(best.values()))), strict=True))
    ways = len({(scan.source, scan.target) for scan in scans})

    def adjusted(scan: Scan) -> float:
        way = scan.source, scan.target
        if not scan.decides:
            return float(np.minimum(scan.p * (indices[way] + 1) * ways, 1))
        return float(min(scan.p * indices[way] * final[way] / best[way], 1))

    return [replace(scan, p_adjusted=adjusted(scan)) for scan in scans]


def _correlation(a: np.ndarray, b: np.ndarray) -> tuple[float, int]:
    both = ~np.isnan(a + b)
    if both.sum() < 4 or not (a[both].std() and b[both].std()):
        return 0.0, 4
    return float(np.corrcoef(a[both], b[both])[0, 1]), int(both.sum())


def obstacle(a: Column, b: Column) -> str:
    """Why a pair is not worth testing, if it is not."""
    if abs(_correlation(a.values, b.values)[0]) < _SYNCHRONISED:
        return ""
    if a.baseline and b.baseline:
        # A slow series and a delayed copy of it are as well correlated, but not their innovations.
        together = _correlation(a.baseline.innovations, b.baseline.innovations)[0]
        if a.baseline.linear and abs(together) < 0.9:
            return ""
    return "they are copies of each other, or synchronised"


def cannot_tell(a: Name, b: Name, why: str) -> Verdict:
    return Verdict((a, b), "cannot tell", [], f"{a} and {b}: cannot tell, because {why}.")


def conclude(a: Column, b: Column, scans: list[Scan], alpha: float, pairs: int) -> Verdict:
    """The verdict on one of `pairs` pairs, from its scans."""
    pair, found = (a.name, b.name), {}
    for scan in sorted(scans, key=lambda scan: -np.nan_to_num(scan.p_adjusted, nan=1)):
        if scan.decides and scan.p_adjusted <= alpha:
            found[scan.source, scan.target] = scan
    links = [way for way in (pair, pair[::-1]) if way in found]
    short = any(scan.note == TOO_SHORT for scan in scans)
    untested = [
        way
        for way in (pair, pair[::-1])
        if not any(s.decides and s.source == way[0] for s in scans)
    ]
    if links:
        text = " and ".join(_evidence(found[way]) for way in links)
        if len(links) == 2:
            text = f"Both ways: {text}."
        else:
            reverse = (
                "the reverse could not be tested" if untested else "no evidence for the reverse"
            )
            if any(scan.note == ECHO for scan in scans):
                reverse = f"the reverse is {ECHO}"
            text = f"One way: {text}; {reverse}."
        text += f" This rests on the linear test alone: the data are {TOO_SHORT}." * short
        return Verdict(pair, "both ways" if len(links) == 2 else "one way", links, text)
    if short:
        return cannot_tell(*pair, f"the data are {TOO_SHORT}, and no linear link was found")
    if any(scan.method in CROSS_MAPPED and scan.p_adjusted <= alpha for scan in scans):
        return cannot_tell(
            *pair, "they are coupled, but no index that can tell direction finds one"
        )
    if untested:
        first = next(scan for scan in scans if scan.source == untested[0][0])
        return cannot_tell(
            *pair, f"{first.source} → {first.target} could not be tested ({first.note})"
        )
    if a.baseline and b.baseline:
        r, n = _correlation(a.baseline.innovations, b.baseline.innovations)
        if 2 * ndtr(-abs(r) * np.sqrt(n)) * pairs < alpha / 5:
            why = (
                f"they move together within one step (r = {r:.2f}), faster than the sampling shows"
            )
            return cannot_tell(*pair, why)
    return Verdict(
        pair, "no evidence", [], f"{a.name} and {b.name}: no evidence of a link either way."
    )


def _evidence(scan: Scan) -> str:
    p = f"p = {scan.p_adjusted:.2g}" if scan.p_adjusted >= 1e-4 else "p < 0.0001"
    delay = f"delay {scan.delay}, " if scan.delay else ""
    return f"{scan.source} → {scan.target} ({delay}{p})"
