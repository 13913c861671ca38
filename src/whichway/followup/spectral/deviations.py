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
        behind = np.zeros_like(ahead)
        _rotate(ahead, behind, pieces, _turns(shapes, pieces, -1), _turns(shapes, pieces, 1))
        return behind


@kernel
def _turns(shapes: Array, pieces: Array, way: int) -> Array:
    """The Givens rotations that add each row to its piece's QR factor, in the order of their use.

    Each is given as the weights of a value and of a running sum in what is left of the value, and
    the value's weight in that sum.
    """
    rows, size = shapes.shape
    out, factor, new = np.zeros((size, rows, 3)), np.zeros((size, size)), np.zeros(size)
    for piece in range(len(pieces) - 1):
        start, stop = pieces[piece], pieces[piece + 1]
        factor[:] = 0
        for t in range(start, stop):
            for j in range(size):
                new[j] = shapes[t if way > 0 else start + stop - 1 - t, j]
            for j in range(size):
                pivot = factor[j, j]
                length = math.sqrt(pivot**2 + new[j] ** 2)
                cos, sin = (pivot / length, new[j] / length) if length else (1.0, 0.0)
                out[j, t, 0], out[j, t, 1], out[j, t, 2] = cos, sin / pivot if pivot else 0, new[j]
                for k in range(j, size):
                    old = factor[j, k]
                    factor[j, k], new[k] = cos * old + sin * new[k], cos * new[k] - sin * old
    return out


@kernel
def _rotate(ahead: Array, behind: Array, pieces: Array, down: Array, up: Array) -> None:
    for place in range(len(ahead)):
        late, early = ahead[place], behind[place]
        for j in range(len(up)):
            given, falling, rising = early if j else late, down[j], up[j]
            for piece in range(len(pieces) - 1):
                # Unsigned places need no test for a negative index.
                start, stop = np.uintp(pieces[piece]), np.uintp(pieces[piece + 1])
                before = after = 0.0
                for t in range(start, stop):
                    value = given[t]
                    early[t] = rising[t, 0] * value - rising[t, 1] * before
                    before += rising[t, 2] * value
                for t in range(start, stop):
                    row = start + stop - np.uintp(1) - t
                    value = late[row]
                    late[row] = falling[t, 0] * value - falling[t, 1] * after
                    after += falling[t, 2] * value
