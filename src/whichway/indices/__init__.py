"""The causality indices. Each is a function `(x, y, **options)` that returns a `Result`.

`x` and `y` are series of equal length, with NaN for missing samples. A list of series is a set of
trials, and nothing is embedded across their boundaries. Indices share these options, each where it
makes sense:

m, tau
    A past is the last `m` samples, `tau` steps apart.
source_history, target_history
    Separate lengths for the two pasts, in place of `m`.
delay
    Steps from the source's latest sample to the target's next one.
theiler
    Rows this few steps apart, or fewer, are never neighbours.
exclude
    "self": a row is never its own neighbour. "first": search all rows and drop the first hit, as
    many programs do, so that a row with equals may be its own neighbour.
standardise
    First give each series mean 0 and standard deviation 1.
seed
    Fixes every random draw. An index that makes none ignores it.
direction
    "both", or only "xy" or "yx"; the other is then NaN.
"""

from collections.abc import Callable

from whichway.core.results import Result
from whichway.indices.ccm import ccm, ccm_curve
from whichway.indices.ctir import ctir
from whichway.indices.egc import egc
from whichway.indices.ete_hist import ete_hist
from whichway.indices.granger import granger
from whichway.indices.nlgc import nlgc
from whichway.indices.pi import pi
from whichway.indices.similarity import si1, si2
from whichway.indices.te_hist import te_hist
from whichway.indices.te_ksg import te_ksg
from whichway.indices.tende import tende

INDICES: dict[str, Callable[..., Result]] = {
    index.__name__: index
    for index in (te_hist, ete_hist, te_ksg, ctir, egc, nlgc, pi, si1, si2, ccm, granger, tende)
}

__all__ = [
    "INDICES",
    "Result",
    "ccm",
    "ccm_curve",
    "ctir",
    "egc",
    "ete_hist",
    "granger",
    "nlgc",
    "pi",
    "si1",
    "si2",
    "te_hist",
    "te_ksg",
    "tende",
]
