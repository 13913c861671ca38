"""The embedding dimension of a cross map: the one given, or each series' own."""

import functools
from collections.abc import Callable
from typing import Literal, TypeAlias

from whichway.core.embedding import history
from whichway.core.results import Undefined
from whichway.indices._bivariate import Bivariate
from whichway.indices.simplex import MAX_M, by_dimension

Dimension: TypeAlias = int | Literal["auto"]
Dimensions: TypeAlias = Dimension | tuple[int, int]
"""For a pair of series, also x's and y's."""


def is_auto(m: Dimension, tau: int) -> bool:
    """Check `m` and `tau`, and say whether simplex is to choose the dimension."""
    if isinstance(m, str) and m != "auto":
        raise ValueError(f'm must be a whole number or "auto", not {m!r}')
    history("m", MAX_M if isinstance(m, str) else m, tau)
    return isinstance(m, str)


def dimension_of(pair: Bivariate, m: Dimensions, tau: int, theiler: int) -> Callable[[range], int]:
    """A function from a series of the pair to its dimension. It may raise `Undefined`."""
    if isinstance(m, tuple | list) and len(m) == 2:
        own = {pair.x: len(history("m", m[0], tau)), pair.y: len(history("m", m[1], tau))}
        return own.__getitem__
    if not is_auto(m, tau):
        return lambda series: int(m)

    @functools.cache
    def chosen(series: range) -> int:
        found = by_dimension(pair, series, MAX_M, tau, 1, max(theiler, 0))
        if not found.m:
            raise Undefined(found.note, int(found.rows[0]))
        return found.m

    return chosen
