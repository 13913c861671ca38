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

# ruff: noqa: F401, I001
from collections.abc import Callable

from whichway.core.results import Result
from whichway.indices.abilities import abilities as _abilities

# One line for each index, in the order in which they are listed.
from whichway.indices.te_hist import te_hist
from whichway.indices.ete_hist import ete_hist
from whichway.indices.te_ksg import te_ksg
from whichway.indices.ctir import ctir
from whichway.indices.egc import egc
from whichway.indices.nlgc import nlgc
from whichway.indices.pi import pi
from whichway.indices.similarity import si1
from whichway.indices.similarity import si2
from whichway.indices.ccm import ccm, ccm_curve
from whichway.indices.granger import granger
from whichway.indices.te_ksg2 import te_ksg2
from whichway.indices.te_kernel import te_kernel
from whichway.indices.te_ordinal import te_ordinal
from whichway.indices.tende import tende

from whichway.indices.ccm_lags import ccm_lags
from whichway.indices.simplex import simplex

INDICES: dict[str, Callable[..., Result]] = {
    name: index
    for name, index in globals().items()
    if callable(index) and hasattr(index, "abilities")
}
__all__ = ["INDICES", "Result", "ccm_curve", "ccm_lags", "label", "simplex", *INDICES]


def label(name: str) -> str:
    """What readers call an index.

    Parameters
    ----------
    name
        Its id. Any other name stands for itself.

    Examples
    --------
    >>> import whichway as ww
    >>> ww.indices.label("te_ksg")
    'TE (KSG)'
    """
    return _abilities(INDICES[name]).label if name in INDICES else name
