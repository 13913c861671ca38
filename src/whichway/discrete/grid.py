"""The estimate at every declared combination of histories and lags."""

import itertools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from whichway.core.parallel import spread
from whichway.core.series import SeriesLike
from whichway.discrete.estimate import TransferEntropy
from whichway.discrete.settings import PerCondition, declared, declared_shifts, pasts
from whichway.discrete.shifts import against_shifts
from whichway.discrete.states import Condition, States, encode

if TYPE_CHECKING:
    import pandas as pd


def sensitivity(
    source: SeriesLike,
    target: SeriesLike,
    *,
    target_histories: Iterable[int],
    source_histories: Iterable[int],
    source_lags: Iterable[int],
    shifts: Iterable[int] | None = None,
    condition: Condition = None,
    condition_history: PerCondition = None,
    condition_lag: PerCondition = None,
) -> "pd.DataFrame":
    """A row for each combination, in the order declared, with its support. None is picked.

    Each row is what `transfer_entropy` gives for it, or with `shifts` what `shift_test` gives. The
    p-values are not corrected for the number of rows.

    Parameters
    ----------
    target_histories, source_histories, source_lags
        The values to try, in steps.
    shifts
        As in `shift_test`.
    source, target, condition, condition_history, condition_lag
        As in `transfer_entropy`.

    Returns
    -------
    DataFrame
        The settings, the estimate in bits, and its support.

    References
    ----------
    Schreiber (2000), Physical Review Letters.

    Examples
    --------
    >>> import numpy as np
    >>> import whichway as ww
    >>> x = np.random.default_rng(0).integers(2, size=1000)
    >>> y = np.roll(x, 1)  # y copies x a step later
    >>> grid = ww.discrete.sensitivity(
    ...     x, y, target_histories=[1], source_histories=[1], source_lags=[1, 2]
    ... )
    >>> grid["bits"].round(1).tolist()
    [1.0, 0.0]
    """
    axes = target_histories, source_histories, source_lags
    states = encode(source, target, condition)
    return tabulate(states, axes, shifts, (condition_history, condition_lag))


def tabulate(
    states: States,
    axes: Sequence[Iterable[int]],
    shifts: Iterable[int] | None,
    given: tuple[PerCondition, PerCondition],
) -> "pd.DataFrame":
    """The grid over the three `axes`. `given` is the conditions' history and lag."""
    import pandas as pd

    options = "target_histories", "source_histories", "source_lags"
    combinations = itertools.product(*map(declared, options, axes))
    steps = None if shifts is None else declared_shifts(states, shifts)

    def row(settings: tuple[int, ...]) -> dict[str, Any]:
        found = TransferEntropy(states, pasts(states, settings, given))
        return (found if steps is None else against_shifts(found, steps)).summary()

    return pd.DataFrame(spread(row, combinations, rows=states.codes.shape[1]))
