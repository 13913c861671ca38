"""Drawing in points, so that the size of every name is known before it is placed."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from numpy.typing import ArrayLike

from whichway.analysis.drawing.scene import INK
from whichway.core.arrays import Array

_POINTS_PER_INCH, _MARGIN, _LEADING = 72, 6, 1.25
_LEGEND_FONT, _LEGEND_LINE, _LEGEND_GAP, _NARROWEST_LEGEND = 7.5, 13, 12, 250
SAMPLE_WIDTH = 22
# Text that is fitted to a screen's pixels can be this much wider than in print.
_HINTING = 1.05


def extent(text: str, size: float) -> Array:
    """The width and height of some lines of text."""
    font, lines = FontProperties(size=size), text.split("\n")
    widths = [text_to_path.get_text_width_height_descent(one, font, False)[0] for one in lines]
    return np.array([_HINTING * max(widths), _LEADING * size * len(lines)])


class Canvas:
    """Marks on some axes, and the box that holds them all. Later marks cover earlier ones."""

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.low, self.high = np.full(2, np.inf), np.full(2, -np.inf)
        self._marks: list[Line2D | Patch | Text] = []

    def add(self, mark: Line2D | Patch | Text, corners: ArrayLike) -> None:
        mark.set(zorder=len(self._marks), clip_on=False)
        self._marks.append(mark)
        self.axes.add_artist(mark)
        self.low = np.minimum(self.low, np.min(corners, 0))
        self.high = np.maximum(self.high, np.max(corners, 0))

    def line(self, points: ArrayLike, colour: str, width: float, **style: Any) -> None:
        x, y = np.transpose(points)
        self.add(Line2D(x, y, color=colour, lw=width, solid_capstyle="butt", **style), points)

    def polygons(self, shapes: ArrayLike, fill: str, edge: str = "none", width: float = 0) -> None:
        """Shapes with equally many corners. They make one mark, since a matrix has thousands."""
        if np.size(shapes):
            path = Path.make_compound_path_from_polys(np.asarray(shapes))
            patch = PathPatch(path, facecolor=fill, edgecolor=edge, lw=width)
            self.add(patch, np.reshape(shapes, (-1, 2)))

    def text(
        self,
        at: ArrayLike,
        text: str,
        size: float,
        colour: str = INK,
        align: Literal["left", "center", "right"] = "center",
        upright: bool = False,
    ) -> None:
        """`upright` text reads upwards, and `align` is along the way it reads."""
        at, (width, height) = np.asarray(at), extent(text, size)
        start = -width * {"left": 0, "center": 0.5, "right": 1}[align]
        corners = np.array([[start, -height / 2], [start + width, height / 2]])
        mark = Text(
            at[0], at[1], text, color=colour, fontsize=size, parse_math=False, usetex=False,
            horizontalalignment=align, rotation=90 * upright, rotation_mode="anchor",
            verticalalignment="center" if "\n" in text else "center_baseline",
        )  # fmt: skip
        self.add(mark, at + (corners[:, ::-1] if upright else corners))

    def legend(
        self, keys: Sequence[tuple[str, Callable[[Array], None]]], remarks: Sequence[str]
    ) -> None:
        """Centred rows under the drawing. A key's function draws its sample around a point."""
        room = max(self.high[0] - self.low[0], _NARROWEST_LEGEND)
        middle, y = (self.low[0] + self.high[0]) / 2, self.low[1] - 4
        for entries in (keys, [(text, None) for text in remarks]):
            indent = SAMPLE_WIDTH + 4 if entries is keys else 0
            widths = [indent + extent(text, _LEGEND_FONT)[0] + _LEGEND_GAP for text, _ in entries]
            start = 0
            while start < len(entries):
                stop = start + max(1, int((np.cumsum(widths[start:]) <= room + _LEGEND_GAP).sum()))
                x, y = middle - (sum(widths[start:stop]) - _LEGEND_GAP) / 2, y - _LEGEND_LINE
                for place in range(start, stop):
                    text, sample = entries[place]
                    if sample:
                        sample(np.array([x + SAMPLE_WIDTH / 2, y]))
                    self.text((x + indent, y), text, _LEGEND_FONT, align="left")
                    x += widths[place]
                start = stop

    def finish(self, resize: bool) -> Figure:
        """Fit the figure to the drawing if `resize`, and otherwise the drawing to its axes."""
        low, high = self.low - _MARGIN, self.high + _MARGIN
        figure = self.axes.figure.figure
        if resize:
            figure.set_layout_engine("none")
            figure.set_size_inches(*(high - low) / _POINTS_PER_INCH)
        room = np.array(self.axes.bbox.size) * _POINTS_PER_INCH / figure.dpi
        scale = min(room / (high - low))
        for mark in self._marks:
            if isinstance(mark, Text):
                mark.set_fontsize(float(mark.get_fontsize()) * scale)
            else:
                mark.set_linewidth(mark.get_linewidth() * scale)
        self.axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
        self.axes.set_axis_off()
        return figure
