"""Transfer entropy by nearest neighbours."""

from dataclasses import dataclass, field

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.embedding import CONDITION, SOURCE, TARGET, Lags, Rows
from whichway.core.results import Direction, Estimate, Result
from whichway.core.series import SeriesLike, Surrogates
from whichway.indices._bivariate import Bivariate
from whichway.indices._information import Information
from whichway.indices.abilities import declare_transfer_entropy


@dataclass(frozen=True)
class LocalResult(Result):
    """A result with the term that each predicted sample adds; NaN for samples in no row."""

    local_xy: Array | None = field(default=None, repr=False, compare=False)
    local_yx: Array | None = field(default=None, repr=False, compare=False)


@declare_transfer_entropy(
    "TE (KSG)",
    "transfer entropy (Schreiber 2000) by the estimator of Kraskov et al. (2004)",
    cost=1,
    vectors=True,
    batches=True,
)
def te_ksg(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    k: int = 4,
    algorithm: int = 1,
    jitter: float = 1e-8,
    margin: float = 0.0,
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
    """Transfer entropy I(y⁺; X | Y) in nats, by the estimator of Kraskov et al. (2004).

    The series may be vector-valued.

    Parameters
    ----------
    x, y, m, tau, delay, source_history, target_history, theiler, standardise, seed, direction
        As in `whichway.indices`.
    k
        Neighbours in the joint space.
    algorithm
        1 counts within the cube that reaches the k-th neighbour. 2 counts within the smallest box
        that holds all k, with a side each for y⁺, X and what is given (Wibral et al. 2014).
    jitter
        Noise that breaks ties, in standard deviations of each series.
    margin
        If positive, count distances up to ε − margin instead of those below ε. Algorithm 1 only.
    condition, condition_history
        Further series whose past is given, along with the target's. With a condition,
        `target_history` may be 0.
    local
        Also return `local_xy` and `local_yx`, whose means are the estimates.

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
    >>> ww.indices.te_ksg(x, y, m=2).net > 0
    True
    """
    pair = Bivariate(
        x, y, standardise, seed, direction, jitter=jitter, condition=condition, vectors=True
    )
    histories = source_history, target_history, condition_history
    lags = Lags.of(m, tau, delay, *histories, conditioned=bool(pair.condition))
    information = Information(pair, k, margin, theiler, algorithm)

    def given_in(rows: Rows) -> range:
        return range(rows.blocks[TARGET].start, rows.blocks[CONDITION].stop)

    if isinstance(x, Surrogates) and algorithm == 1:
        rows = pair.rows(lags, pair.x, pair.y)
        if information.abreast(rows, given_in(rows), x):
            return Result(x.values[0], np.nan, rows.n, "nats")

    def estimate(source: range, target: range) -> Estimate:
        rows = pair.rows(lags, source, target)
        given = given_in(rows)
        terms, tree = information.local(rows, given, rows.blocks[SOURCE].stop)
        by_sample = None
        if local:
            by_sample = np.full(pair.length, np.nan)
            by_sample[rows.samples + 1] = tree.restore(terms)
        return Estimate(terms.sum() / rows.n, rows.n, detail=by_sample)

    return pair.result(estimate, "nats", LocalResult if checks.flag("local", local) else Result)
