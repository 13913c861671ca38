"""A ring of Ulam maps, each driven by the one before."""

import numpy as np

from whichway.core.arrays import Array, Pair
from whichway.core.checks import whole
from whichway.core.compiled import inline, kernel
from whichway.systems.orbit import INITIAL_SD, bounded, finite, random_stream

_SITES = 100
_BURN = 100_000

# The ring is cut into arcs that are stored interleaved, so that a site's driver lies one whole
# vector behind it. In ring order each load would straddle two recent stores, which stalls.
_ARCS = 4


def ulam(T: int, coupling: float, seed: int = 0) -> Pair:
    """Return `T` steps of two adjacent sites in a ring of 100; x drives y.

    Each site follows s' = 2 − (coupling·driver + (1 − coupling)·s)². The first 10⁵ steps are
    discarded.

    Parameters
    ----------
    T
        Steps to return.
    coupling
        From 0 to 1. The lattice synchronises near 0.18 and 0.82.
    seed
        Fixes the initial values, which are Gaussian with standard deviation 0.1.

    Returns
    -------
    x, y
        Sites 1 and 2, counted from 0, as float64 arrays with no unit.

    Raises
    ------
    DivergenceError
        If the orbit overflows.

    References
    ----------
    Schreiber (2000), Phys. Rev. Lett. 85, 461. Edinburgh, Eglen and Ercole (2021),
    arXiv:2104.00718, equation 2.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.ulam(1000, 0.3)
    >>> bool(abs(x).max() <= 2)
    True
    """
    T, coupling = whole("T", T), finite("coupling", coupling)
    sites = random_stream(seed).normal(0, INITIAL_SD, _SITES)
    interleaved = sites.reshape(_ARCS, -1).T.flatten()
    x, y = np.empty(T), np.empty(T)
    _iterate(interleaved, np.empty(_SITES), coupling, x, y)
    return bounded((x, y), "ulam", coupling=coupling, seed=seed)


@inline
def _step(driver: float, site: float, coupling: float) -> float:
    z = coupling * driver + (1 - coupling) * site
    return 2 - z * z


@kernel
def _iterate(
    old: Array,
    new: Array,
    coupling: float,
    xs: Array,
    ys: Array,
) -> None:
    for step in range(-_BURN, len(xs)):
        if step >= 0:
            xs[step], ys[step] = old[_ARCS], old[2 * _ARCS]
        for arc in range(_ARCS):
            new[arc] = _step(old[_SITES - _ARCS + (arc - 1) % _ARCS], old[arc], coupling)
        for i in range(_SITES - _ARCS):
            new[i + _ARCS] = _step(old[i], old[i + _ARCS], coupling)
        old, new = new, old
