"""Transfer entropy by a box kernel."""

import numpy as np

from whichway.core import checks
from whichway.core.embedding import CONDITION, SOURCE, TARGET, Lags, step
from whichway.core.kernels.boxes import count_in_cubes
from whichway.core.results import Direction, Estimate, Result, need_rows
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices._information import sorted_columns
from whichway.indices.abilities import declare_transfer_entropy


@declare_transfer_entropy(
    "TE (kernel)", "transfer entropy by a box kernel (Schreiber 2000)", cost=1.5, vectors=True
)
def te_kernel(
    x: SeriesLike,
    y: SeriesLike,
    *,
    radius: float = 0.5,
    m: int = 1,
    tau: int = 1,
    delay: int = 1,
    source_history: int | None = None,
    target_history: int | None = None,
    condition: SeriesLike | None = None,
    condition_history: int | None = None,
    theiler: int = 0,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """Transfer entropy I(y⁺; X | Y) in nats, from the rows in a box about each (Schreiber 2000).

    A row counts in its own box, so no count is 0. That biases the estimate upwards where boxes
    hold few rows: judge it by `whichway.significance`. The series may be vector-valued.

    Parameters
    ----------
    x, y, m, tau, delay, source_history, target_history, theiler, standardise, seed, direction
        As in `whichway.indices`.
    radius
        How far the box reaches to each side, in standard deviations; in the series' own units
        without `standardise`. Rows at just that distance are inside.
    condition, condition_history
        Further series whose past is given, along with the target's.

    Returns
    -------
    Result
        `xy` and `yx` in nats.

    References
    ----------
    Schreiber (2000), Physical Review Letters.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(2000, 0.4)
    >>> ww.indices.te_kernel(x, y, m=2, radius=0.5).net > 0
    True
    """
    pair = Bivariate(x, y, standardise, seed, direction, condition=condition, vectors=True)
    histories = source_history, target_history, condition_history
    lags = Lags.of(m, tau, delay, *histories, conditioned=bool(pair.condition))
    radius, theiler = checks.real("radius", radius), step("theiler", theiler, 0)

    def estimate(source: range, target: range) -> Estimate:
        rows = pair.rows(lags, source, target)
        need_rows(rows.n, 2 + 2 * theiler)
        shared = range(rows.blocks[TARGET].start, rows.blocks[CONDITION].stop)
        points, axes = rows.columns[: rows.blocks[SOURCE].stop], sorted_columns(pair, rows)
        inside = np.nextafter(radius, np.inf)
        given, future, past, joint = count_in_cubes(
            points, axes, shared, inside, rows.times, theiler
        )
        note = "" if joint.max() > 1 else "unreliable: no box holds a second row; raise radius"
        ratios = np.multiply(joint, given, dtype=float) / np.multiply(future, past, dtype=float)
        return Estimate(np.log(ratios).mean(), rows.n, note)

    return pair.result(estimate, "nats")
