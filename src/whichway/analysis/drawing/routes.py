"""Curves between boxes, and places for their labels, that keep clear of one another."""

import numpy as np

from whichway.core.arrays import Array

# How far a curve's middle may lie to the left of the straight line, in points.
_BENDS = (0, 10, -10, 18, -18, 28, -28, 40, -40, 56, -56, 76, -76)
_STOPS = np.linspace(0, 1, 161)[:, None]
_LABEL_STOPS = (0.45, 0.55, 0.35, 0.65, 0.27, 0.73, 0.2, 0.12)
# In points: from a curve's end to its box, and the least room beside boxes, curves and heads.
_GAP, _BOX_ROOM, _CURVE_ROOM, _HEAD_ROOM = 2, 6, 6, 11


class Routes:
    """Each curve is the best one given those before it."""

    def __init__(self, centres: Array, sizes: Array) -> None:
        self.centres, self.halves = centres, sizes / 2
        self.curves: list[Array] = []
        self._labels = np.empty((0, 2))

    def add(self, source: int, target: int, keep_left: bool = False) -> Array:
        """`keep_left` leaves the other side to the opposite link."""
        bends = [bend for bend in _BENDS if bend > 0 or not keep_left]
        taken = np.concatenate([np.empty((0, 2)), *(curve[::2] for curve in self.curves)])
        ends = np.reshape([curve[[0, -1]] for curve in self.curves], (-1, 2))

        def cost(bend: float) -> float:
            curve = self._curve(source, target, bend)
            hit = np.delete(self._within(curve, _BOX_ROOM).any(0), [source, target])
            shared = (_nearest(curve[::4], taken) < _CURVE_ROOM).mean()
            crowded = np.maximum(1 - _nearest(curve[[0, -1]], ends) / _HEAD_ROOM, 0) @ [0.3, 1]
            return 10 * hit.sum() + 3 * shared + crowded + abs(bend) / 30

        self.curves.append(self._curve(source, target, min(bends, key=cost)))
        return self.curves[-1]

    def label(self, curve: Array) -> Array:
        """A point on a curve, away from other labels and curves and from every arrowhead."""
        others = [one for one in self.curves if one is not curve]
        spots = curve[(np.array(_LABEL_STOPS) * len(curve)).astype(int)]
        costs = 0.03 * np.arange(len(spots)) + 5 * self._within(spots, _BOX_ROOM).any(1)
        for points, room, weight in (
            (self._labels, 14, 4),
            (np.array([one[-1] for one in self.curves]), 18, 3),
            (np.concatenate([np.empty((0, 2)), *others]), 9, 1),
        ):
            costs += weight * np.maximum(1 - _nearest(spots, points) / room, 0)
        self._labels = np.vstack([self._labels, spots[costs.argmin()]])
        return self._labels[-1]

    def _curve(self, source: int, target: int, bend: float) -> Array:
        """A parabola from the edge of one box to the edge of the other."""
        start, line = self.centres[source], self.centres[target] - self.centres[source]
        left = np.array([-line[1], line[0]]) / np.hypot(*line)
        points = start + _STOPS * line + 4 * _STOPS * (1 - _STOPS) * bend * left
        return points[~self._within(points, _GAP)[:, [source, target]].any(1)]

    def _within(self, points: Array, margin: float) -> Array:
        return (np.abs(points[:, None] - self.centres) < self.halves + margin).all(2)


def _nearest(points: Array, others: Array) -> Array:
    return np.abs((points @ [1, 1j])[:, None] - others @ [1, 1j]).min(1, initial=np.inf)
