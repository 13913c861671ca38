"""Transfer entropy by KSG's second algorithm, under an id for studies and for `analyse`."""

from whichway.core.results import Direction, Result
from whichway.core.series import SeriesLike
from whichway.indices.abilities import declare_transfer_entropy
from whichway.indices.te_ksg import te_ksg


@declare_transfer_entropy(
    "TE (KSG 2)",
    "transfer entropy (Schreiber 2000) by the second estimator of Kraskov et al. (2004)",
    cost=2,
    vectors=True,
)
def te_ksg2(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    k: int = 4,
    jitter: float = 1e-8,
    delay: int = 1,
    source_history: int | None = None,
    target_history: int | None = None,
    condition: SeriesLike | None = None,
    condition_history: int | None = None,
    theiler: int = 0,
    local: bool = False,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """Transfer entropy in nats, by the second algorithm of Kraskov et al. (2004).

    This is `te_ksg(x, y, algorithm=2)`.

    Parameters
    ----------
    x, y, m, tau, k, jitter, delay, source_history, target_history, condition, condition_history
        As in `te_ksg`.
    theiler, local, standardise, seed, direction
        As in `te_ksg`.

    Returns
    -------
    Result
        `xy` and `yx` in nats.

    References
    ----------
    Kraskov, Stögbauer and Grassberger (2004), Physical Review E.

    Wibral, Vicente and Lindner (2014), in Directed Information Measures in Neuroscience.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.4)
    >>> ww.indices.te_ksg2(x, y) == ww.indices.te_ksg(x, y, algorithm=2)
    True
    """
    return te_ksg(**locals(), algorithm=2)
