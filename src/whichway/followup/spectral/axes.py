"""The frequencies and the bands that were asked for."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array

MOST_FREQUENCIES, MOST_BANDS = 100_000, 100
_OCTAVES = (0, *(Fraction(1, period) for period in (32, 16, 8, 4, 2)))


class Bands(NamedTuple):
    """Names, and a row of lower and upper edges for each, in the user's unit."""

    names: list[str]
    edges: Array


def frequency_grid(given: Any, rate: float) -> Array:
    """So many frequencies from 0 to half the rate, or those given."""
    if not isinstance(given, Iterable):
        return np.linspace(0, rate / 2, checks.whole("frequencies", given, 2, MOST_FREQUENCIES))
    values = _numbers(given)
    if values.ndim != 1 or not 0 < len(values) <= MOST_FREQUENCIES:
        raise ValueError(
            f"frequencies takes a count, or a list of 1 to {MOST_FREQUENCIES:,} numbers"
        )
    _check_range("frequencies", values, rate)
    return np.unique(values)


def named_bands(given: Any, rate: float) -> Bands:
    """By default, four octaves down from half the rate, and all that lies below them."""
    if given is None and rate == 1:
        given = {f"{low}-{high}": (low, high) for low, high in pairwise(_OCTAVES)}
    elif given is None:
        given = list(pairwise(rate * np.array(_OCTAVES, float)))
    edges = _numbers(list(given.values()) if isinstance(given, Mapping) else given)
    if edges.shape == (2,) and not isinstance(given, Mapping):
        edges = edges[None]
    if edges.ndim != 2 or edges.shape[1] != 2 or not 0 < len(edges) <= MOST_BANDS:
        raise ValueError(
            f"bands takes 1 to {MOST_BANDS} pairs of a lower and an upper frequency, as a list or "
            'by name: {"alpha": (8, 13)}'
        )
    spans = [f"{low:.4g}-{high:.4g}" for low, high in edges]
    names = [str(name) for name in given] if isinstance(given, Mapping) else spans
    for name, (low, high) in zip(names, edges, strict=True):
        _check_range(f"band {name}", np.array([low, high]), rate)
        if not high - low > 1e-9 * rate:
            raise ValueError(
                f"band {name} must end above its start, not run from {low:g} to {high:g}"
            )
        if names.count(name) > 1:
            raise ValueError(f"band {name} is given twice")
    return Bands(names, edges)


def _numbers(given: Any) -> Array:
    try:
        return np.array(given, float)
    except (TypeError, ValueError):
        return np.empty((0, 0, 0))


def _check_range(what: str, values: Array, rate: float) -> None:
    if not ((values >= 0) & (values <= rate / 2 * (1 + 1e-12))).all():
        unit = "cycles a step; give rate to use Hz" if rate == 1 else "Hz, which is half the rate"
        raise ValueError(f"{what} must lie between 0 and {rate / 2:g} {unit}")
