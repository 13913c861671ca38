"""Peers: tigramite's PCMCI and PCMCI+ with partial correlation. Only loaded as a plug-in."""

import numpy as np
from tigramite.data_processing import DataFrame
from tigramite.independence_tests.parcorr import ParCorr
from tigramite.pcmci import PCMCI

from whichway.core.arrays import Array
from whichway.systems.networks import Links


def links(series: Array, max_delay: int, pc_alpha: float = 0.2, alpha: float = 0.05) -> Links:
    """PCMCI's lagged links, at a false discovery rate of `alpha`."""
    found = _search(series).run_pcmci(
        tau_min=1, tau_max=max_delay, pc_alpha=pc_alpha, alpha_level=alpha, fdr_method="fdr_bh"
    )
    return _pairs(found["graph"][..., 1:])


def links_plus(
    series: Array, max_delay: int, pc_alpha: float = 0.01, same_step: bool = False
) -> Links:
    """PCMCI+'s lagged links. With `same_step`, also both ways of each link within one step."""
    graph = _search(series).run_pcmciplus(tau_min=0, tau_max=max_delay, pc_alpha=pc_alpha)["graph"]
    return _pairs(graph if same_step else graph[..., 1:])


def _search(series: Array) -> PCMCI:
    return PCMCI(DataFrame(series), ParCorr(), verbosity=0)


def _pairs(graph: Array) -> Links:
    return {(i, j) for i, j in np.argwhere((graph != "").any(axis=2)).tolist() if i != j}
