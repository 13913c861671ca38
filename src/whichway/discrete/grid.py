"""The estimate at every declared combination of histories and lags."""

import itertools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from whichway.discrete.estimate import TransferEntropy
from whichway.discrete.settings import PerCondition, declared, pasts
from whichway.discrete.shifts import against_shifts
from whichway.discrete.states import Condition, encode
from whichway.parallel import spread
from whichway.series import SeriesLike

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
    """
    import pandas as pd

    states = encode(source, target, condition)
    combinations = itertools.product(
        declared("target_histories", target_histories),
        declared("source_histories", source_histories),
        declared("source_lags", source_lags),
    )
    steps = None if shifts is None else declared("shifts", shifts, most=states.codes.shape[1] - 1)

    def row(settings: tuple[int, int, int]) -> dict[str, Any]:
        found = TransferEntropy(states, pasts(states, *settings, condition_history, condition_lag))
        return (found if steps is None else against_shifts(found, steps)).summary()

    return pd.DataFrame(spread(row, combinations, rows=states.codes.shape[1]))
