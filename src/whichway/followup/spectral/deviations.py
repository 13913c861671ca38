"""Taking each trial's own level and lines out of its rows, without telling a row of its future.

A fit to the whole trial would do that, and so let a driven series seem to predict its driver. The
bias does not shrink with the number of trials (Nickell 1981). Equations that are measured from the
later rows, with instruments that are measured from the earlier ones, have none (Arellano and Bover
1995). Every lag of a wave is a wave of the same frequency, so that holds for lines as for levels.
"""

import math
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel


class Own(NamedTuple):
    """Whether each trial has its own level, and the frequencies at which it has its own wave."""

    level: bool = False
    lines: tuple[float, ...] = ()

    @property
    def size(self) -> int:
        """How many numbers that is for a series in a trial."""
        return self.level + 2 * len(self.lines)

    def deviate(self, ahead: Array, positions: Array, pieces: Array) -> Array:
        """Measure columns from the later ones of their piece in place; return from the earlier.

        These are recursive residuals (Brown, Durbin and Evans 1975), so white noise stays white.
        """
        angles = 2 * np.pi * np.outer(positions, self.lines)
        shapes = np.hstack(
            [np.ones((len(angles), int(self.level))), np.cos(angles), np.sin(angles)]
        )
        behind = ahead.copy()
        _rotate(ahead, behind, pieces, _turns(shapes, pieces, -1), _turns(shapes, pieces, 1))
        return behind


@kernel
def _turns(shapes: Array, pieces: Array, way: int) -> Array:
    """The cosine and sine of each Givens rotation that adds a row to its piece's QR factor."""
    rows, size = shapes.shape
    out, factor, new = np.zeros((size, rows, 2)), np.zeros((size, size)), np.zeros(size)
    for piece in range(len(pieces) - 1):
        start, stop = pieces[piece], pieces[piece + 1]
        factor[:] = 0
        for step in range(stop - start):
            t = start + step if way > 0 else stop - 1 - step
            for j in range(size):
                new[j] = shapes[t, j]
            for j in range(size):
                length = math.sqrt(factor[j, j] ** 2 + new[j] ** 2)
                cos, sin = (factor[j, j] / length, new[j] / length) if length else (1.0, 0.0)
                out[j, t, 0], out[j, t, 1] = cos, sin
                for k in range(j, size):
                    old = factor[j, k]
                    factor[j, k], new[k] = cos * old + sin * new[k], cos * new[k] - sin * old
    return out


@kernel
def _rotate(ahead: Array, behind: Array, pieces: Array, down: Array, up: Array) -> None:
    """Apply the rotations. Both ways share a loop, as each step of one must wait for the last."""
    for place in range(len(ahead)):
        for j in range(len(up)):
            for piece in range(len(pieces) - 1):
                start, stop = pieces[piece], pieces[piece + 1]
                late, early = ahead[place, start:stop][::-1], behind[place, start:stop]
                falling, rising = down[j, start:stop][::-1], up[j, start:stop]
                after = before = 0.0
                for t in range(stop - start):
                    cos, sin, value = falling[t, 0], falling[t, 1], late[t]
                    late[t], after = cos * value - sin * after, cos * after + sin * value
                    cos, sin, value = rising[t, 0], rising[t, 1], early[t]
                    early[t], before = cos * value - sin * before, cos * before + sin * value
