"""Axes and marks as SVG coordinates.

A page can have hundreds of panels, and Matplotlib's own drawing would outlast the analysis.
"""

from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from whichway.core.arrays import Array

_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 16, 10, 38


class Scale(NamedTuple):
    """A linear map from the values `low` to `high` onto the pixels `start` to `stop`."""

    low: float
    high: float
    start: float
    stop: float

    def __call__(self, values: ArrayLike) -> Array:
        share = (np.asarray(values, float) - self.low) / (self.high - self.low)
        return (self.start + share * (self.stop - self.start)).round(1)

    def ticks(self, most: int, whole: bool = False) -> list[tuple[float, str]]:
        """Round values in range, each with its label."""
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole)
        values = np.asarray(locator.tick_values(self.low, self.high))
        step = values[1] - values[0]
        values = (values / step).round() * step + 0.0
        return [(value, f"{value:.7g}") for value in values if self.low <= value <= self.high]


def _scale(values: ArrayLike, start: float, stop: float, margin: float) -> Scale:
    numbers = np.asarray(values, float)
    low, high = float(np.nanmin(numbers)), float(np.nanmax(numbers))
    pad = margin * (high - low) if high > low else abs(low) / 2 or 1
    return Scale(low - pad, high + pad, start, stop)


class Plot:
    """One panel, whose axes span the values `x` and `y`. Each mark is a style and an SVG path."""

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        titles: tuple[str, str],
        size: tuple[int, int] = (340, 190),
    ) -> None:
        self.width, self.height = size
        self.titles = titles
        self.x = _scale(x, _LEFT, self.width - _RIGHT, 0.04 if self.width < 600 else 0.002)
        self.y = _scale(y, self.height - _BOTTOM, _TOP, 0.06)
        self.x_ticks, self.y_ticks = self.x.ticks(5), self.y.ticks(4)
        self.marks: list[tuple[str, str]] = []

    def line(self, style: str, x: ArrayLike, y: ArrayLike) -> None:
        """Join the points, with a break at each NaN. A lone point shows as a dot."""
        parts, lifted = [], True
        for across, up in zip(self.x(x).tolist(), self.y(y).tolist(), strict=True):
            if up == up:
                parts.append(f"M{across:g} {up:g}h0" if lifted else f"L{across:g} {up:g}")
            lifted = up != up
        self.marks.append((style, "".join(parts)))

    def dots(self, style: str, x: ArrayLike, y: ArrayLike) -> None:
        self.line(f"dots {style}", np.repeat(x, 2), np.stack([y, np.nan * np.array(y)], 1).ravel())

    def band(self, style: str, x: Array, low: Array, high: Array) -> None:
        self.line(f"band {style}", np.append(x, x[::-1]), np.append(low, high[::-1]))

    def rules(self, style: str, x: ArrayLike) -> None:
        """Upright lines of the full height."""
        path = "".join(f"M{at:g} {self.y.start}V{self.y.stop}" for at in np.unique(self.x(x)))
        self.marks.append((style, path))
