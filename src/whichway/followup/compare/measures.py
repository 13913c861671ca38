"""The numbers that describe a link in one recording, made from its effect at each delay.

An effect is estimated on all rows, and on two kinds of halves. The early and late halves remove its
bias of order 1 / n, by the half-panel jackknife (Dhaene and Jochmans 2015). A *strength* is half
the sum of squared effects, which is the transfer entropy of a weak Gaussian link from a white
source. Each square is the product of estimates from two alternating halves, so with no link it is
symmetric about 0, and not inflated by noise.
"""

from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.inference.dictionary import delay_shares

FITS = np.array([[1, 1, 1, 1], [1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1]], float)
"""Rows fall in four cells: early or late, and in odd or even blocks. Each fit takes these."""
HALVES = np.array([False, True, True, False, False])
"""Which fits are the jackknife's early and late halves."""
# Strengths are summed up to these delays, and up to the longest.
_REACHES = (1, 3, 8)
# A link through a slow series is spread over delays, which are summed with this factor for each.
_FADING = 0.8


class Measure(NamedTuple):
    """A number for each link. `delay` is the one that it concerns, or the longest."""

    name: str
    share: float
    delay: int
    curved: bool = False
    strength: bool = False


def measures(delays: range, curved: bool) -> list[Measure]:
    """The measures in the order of `measured`, with shares of a link's error rate."""
    shares, reaches = delay_shares(len(delays)), [delays[one - 1] for one in _reaches(len(delays))]
    at = list(zip(shares.tolist(), delays, strict=True))
    found = [Measure("effect", 0.5 * share, delay) for share, delay in at]
    found += [Measure("summed effect", 0.05, delays[-1])]
    found += [Measure("strength", 0.25 / len(reaches), one, False, True) for one in reaches]
    if curved:
        found += [Measure("effect of the square", 0.1 * share, one, True) for share, one in at]
        found += [
            Measure("curved strength", 0.1 / len(reaches), one, True, True) for one in reaches
        ]
    whole = sum(one.share for one in found)
    return [one._replace(share=one.share / whole) for one in found]


def _reaches(count: int) -> list[int]:
    return [*(one for one in _REACHES if one < count), count]


def measured(z: Array) -> Array:
    """The measures, along the last axis, from effects by fit, ..., delay and feature."""
    return _gathered(2 * z[0] - (z[1] + z[2]) / 2, z[3] * z[4] / 2, _FADING)


def variances(v: Array) -> Array:
    """The measures' sampling variances with no link, from the effects' by ..., delay and feature.

    Single precision is ample for them, and halves their memory.
    """
    return _gathered(v, v**2, _FADING**2).astype(np.float32)


def _gathered(signed: Array, squares: Array, fading: float) -> Array:
    count, lines = signed.shape[-2], signed[..., 0]
    squares = np.cumsum(squares, axis=-2)[..., np.array(_reaches(count)) - 1, :]
    found = [lines, lines @ fading ** np.arange(count)[:, None], squares[..., 0]]
    if signed.shape[-1] > 1:
        found += [signed[..., 1], squares[..., 1:].sum(axis=-1)]
    return np.concatenate(found, axis=-1)
