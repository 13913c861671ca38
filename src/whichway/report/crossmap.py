"""The page's cross-mapping curve, on few enough rows to be quick."""

from collections.abc import Hashable

import numpy as np

from whichway.analysis import Analysis
from whichway.indices.ccm import Curve, ccm_curve
from whichway.inference.surrogates import memory

DIMENSION, DRAWS, MOST_ROWS = 3, 20, 1000


def curve(analysis: Analysis, pair: tuple[Hashable, Hashable]) -> tuple[Curve, int] | None:
    """The curve of the adjusted pair and its Theiler window, or None if there is no curve."""
    if not all(name in analysis.adjusted for name in pair):
        return None
    x, y = (analysis.adjusted[name] for name in pair)
    complete = np.flatnonzero(np.isfinite(x + y))[:MOST_ROWS]
    if len(complete) < 10 * DIMENSION:
        return None
    start, stop, ends = complete[0], complete[-1] + 1, analysis.ends
    cuts = ends[(start < ends) & (ends < stop)] - start
    x, y = x[start:stop], y[start:stop]
    theiler = min(max(memory(x), memory(y)), len(complete) // 10)
    found = ccm_curve(
        np.split(x, cuts), np.split(y, cuts), m=DIMENSION, draws=DRAWS, theiler=theiler
    )
    return None if found.note else (found, theiler)
