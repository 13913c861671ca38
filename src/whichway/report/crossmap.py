"""The page's cross-mapping curve, on few enough rows to be quick."""

from collections.abc import Hashable

import numpy as np

from whichway.analysis import Analysis
from whichway.indices._bivariate import Bivariate
from whichway.indices.ccm import Curve, ccm_curve
from whichway.indices.simplex import MAX_M, by_dimension
from whichway.inference.surrogates import memory

DRAWS, FEWEST_ROWS, MOST_ROWS = 20, 30, 1000


def curve(analysis: Analysis, pair: tuple[Hashable, Hashable]) -> tuple[Curve, int] | None:
    """The curve of a pair and its Theiler window, or None if there is no curve.

    It takes the series as given: a cycle that the analysis removes may be their own dynamics.
    """
    recording = analysis.recording
    if not all(name in recording.series for name in pair):
        return None
    x, y = (recording.series[name] for name in pair)
    complete = np.flatnonzero(np.isfinite(x) & np.isfinite(y))[:MOST_ROWS]
    if len(complete) < FEWEST_ROWS:
        return None
    start, stop, ends = complete[0], complete[-1] + 1, recording.ends
    cuts = ends[(start < ends) & (ends < stop)] - start
    # Their squares must not overflow.
    x, y = (series[start:stop] / (np.nanmax(abs(series)) or 1) for series in (x, y))
    theiler = min(max(memory(x), memory(y)), len(complete) // 10)
    trials = np.split(x, cuts), np.split(y, cuts)
    both = Bivariate(*trials, True, 0, "both")
    # This is m="auto", without the wait for one more kernel to compile.
    m_x, m_y = (
        by_dimension(both, one, MAX_M, 1, 1, theiler, trees=True).m or 1 for one in (both.x, both.y)
    )
    found = ccm_curve(*trials, m=(m_x, m_y), draws=DRAWS, theiler=theiler)
    return None if found.note else (found, theiler)
