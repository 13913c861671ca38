"""A network as a grid, with a row for each source and a column for each target."""

from functools import partial

import numpy as np

from whichway.analysis.drawing.canvas import Canvas
from whichway.analysis.drawing.scene import COLOURS, GREY, INK, PALE, SIGNS, Scene
from whichway.analysis.listing import shortened
from whichway.core.arrays import Array

# In points. Cells shrink to keep the grid this wide, but not so far that names cannot be read.
_GRID, _LEAST_CELL, _MOST_CELL, _CELL_FOR_DELAYS = 520, 8, 26, 20
_LONGEST_NAME, _RULE_EVERY = 40, 5
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
_TRIANGLE = np.array([[-0.5, -0.43], [0.5, -0.43], [0, 0.47]])
_SHAPES = {1: _TRIANGLE, -1: -_TRIANGLE, 0: _SQUARE * 0.75}


def draw(canvas: Canvas, scene: Scene) -> None:
    count = len(scene.names)
    cell = float(np.clip(_GRID / count, _LEAST_CELL, _MOST_CELL))
    side, font, delays = count * cell, min(9, 0.8 * cell), cell >= _CELL_FOR_DELAYS
    right = np.array([cell, 0])

    def centre(source: int, target: int) -> Array:
        return np.array([target + 0.5, -source - 0.5]) * cell

    def shade(size: float, *centres: Array) -> None:
        canvas.polygons([at + size * _SQUARE for at in centres], "#c5ccd4")

    def sample(sign: int, at: Array) -> None:
        canvas.polygons([at + 8 * _SHAPES[sign]], COLOURS[sign])

    shade(cell, *(centre(*way) for pair in scene.same_step for way in (pair, pair[::-1])))
    for place in range(count + 1):
        edge, heavy = place * cell, place % _RULE_EVERY == 0 or place == count
        for rule in ([(0, -edge), (side, -edge)], [(edge, 0), (edge, -side)]):
            canvas.line(rule, PALE, 0.8 if heavy else 0.25)
    canvas.line([(0, 0), (side, -side)], PALE, 0.8)
    marks: dict[int, list[Array]] = {sign: [] for sign in SIGNS}
    for link in scene.links:
        at, size = centre(link.source, link.target), cell * (0.4 + 0.55 * link.weight)
        if delays and link.delay:
            canvas.text(at + 0.25 * right, str(link.delay), 0.28 * cell)
            at, size = at - 0.22 * right, 0.55 * size
        marks[link.sign].append(at + size * _SHAPES[link.sign])
    for sign, shapes in marks.items():
        canvas.polygons(shapes, COLOURS[sign])
    for place, name in enumerate(scene.names):
        text, middle = shortened(name, _LONGEST_NAME), (place + 0.5) * cell
        ink = GREY if place in scene.unusable else INK
        canvas.text((-4, -middle), text, font, ink, "right")
        canvas.text((middle, 4), text, font, ink, "left", upright=True)
    canvas.text((side / 2, canvas.high[1] + 10), "Target", 10)
    canvas.text((canvas.low[0] - 10, -side / 2), "Source", 10, upright=True)
    keys = [(SIGNS[sign], partial(sample, sign)) for sign in scene.signs]
    keys += [("same step", partial(shade, 9))] * bool(scene.same_step)
    canvas.legend(keys, scene.remarks("Size", delays))
