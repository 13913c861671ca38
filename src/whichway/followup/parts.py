"""What `over_time` and `compare` share: both ask about every link in each part of the data."""

from dataclasses import MISSING, fields
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from whichway.analysis.rivals import ECHO_SHARE, LOUDEST_ECHO
from whichway.analysis.settings import Settings
from whichway.core.arrays import Array

DISCOUNTED = "Links that could be two views of one signal, or echoes of stronger links, were \
discounted: {}."


def settings(**given: Any) -> Settings:
    """An analysis's settings, checked. What is not given is left to the data."""
    unset: dict[str, Any] = {one.name: None for one in fields(Settings) if one.default is MISSING}
    usual: dict[str, Any] = {
        "surrogates": 199,
        "seed": 0,
        "control": "familywise",
        "pairwise": False,
    }
    return Settings(**unset | usual | given)


def lag_matrix(features: Array, reach: int, delays: range) -> Array:
    """A timeline's features at successive delays, as a view with a row for each place.

    The columns go by delay and then by feature. A row is contiguous, so any rows are quick to take.
    """
    width, size = len(features), features.shape[1] - reach
    backwards = np.ascontiguousarray(features.T[::-1]).ravel()
    rows = sliding_window_view(backwards, len(delays) * width)[::width]
    return rows[delays[0] : delays[0] + size][::-1]


def echoes(strength: Array, correlated: Array, nonlinear: Array) -> Array:
    """Which links are slight beside the opposite one, or beside a path through another parent.

    These are the echoes and leaks of `analysis.rivals`. `strength` is in nats, by source and
    target, and 0 where there is no link. `correlated` marks the pairs whose innovations are, and
    `nonlinear` the targets whose dynamics are.
    """
    imperfect, either = correlated | nonlinear, np.maximum(strength, strength.T)
    slight = (strength > 0) & (strength <= LOUDEST_ECHO)
    for source, target in np.argwhere(slight):
        paths = np.minimum(either[source], strength[:, target]) * imperfect[:, target]
        paths[source] = strength[target, source] * imperfect[source, target]
        slight[source, target] = strength[source, target] <= ECHO_SHARE * paths.max()
    return slight
