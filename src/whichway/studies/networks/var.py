"""A peer: conditional Granger causality in one vector autoregression."""

import numpy as np
from scipy import stats

from whichway.core.arrays import Array
from whichway.systems.networks import Links


def p_values(series: Array, max_delay: int) -> Array:
    """`p[source, target]`, from the F test of all the source's delays given all other pasts."""
    size, future = series.shape[1], series[max_delay:]
    pasts = np.lib.stride_tricks.sliding_window_view(series[:-1], max_delay, axis=0)
    design = (pasts - pasts.mean(axis=0)).reshape(len(future), -1)
    freedom = len(design) - design.shape[1] - 1
    if freedom < 1:
        raise ValueError(f"{len(design)} rows are too few for {design.shape[1] + 1} coefficients")
    inverse = np.linalg.inv(design.T @ design)
    weights = inverse @ design.T @ future
    variance = (future - design @ weights).var(axis=0) * len(future) / freedom
    gains = [
        (weights[own] * np.linalg.solve(inverse[np.ix_(own, own)], weights[own])).sum(axis=0)
        for own in np.arange(size * max_delay).reshape(size, -1)
    ]
    return stats.f.sf(np.array(gains) / max_delay / variance, max_delay, freedom)


def links(series: Array, max_delay: int, alpha: float = 0.05) -> Links:
    """The directed pairs that pass at a false discovery rate of `alpha`."""
    pairs = ~np.eye(series.shape[1], dtype=bool)
    passed = stats.false_discovery_control(p_values(series, max_delay)[pairs]) <= alpha
    return set(map(tuple, np.argwhere(pairs)[passed].tolist()))
