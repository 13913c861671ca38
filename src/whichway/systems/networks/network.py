"""What the network systems share."""

from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.checks import whole
from whichway.systems.orbit import random_stream

Links = set[tuple[int, int]]

BURN = 500
DRAWS = 100
# In a smaller Lorenz-96 ring, a site's three parents are not distinct.
_LEAST_SIZE = 4


class Network(NamedTuple):
    """`series` is time by series, and `links` holds each (source, target) by column."""

    series: Array
    links: Links


def stream(T: int, size: int, seed: int) -> "np.random.RandomState":
    whole("T", T)
    whole("size", size, _LEAST_SIZE)
    return random_stream(seed)
