"""A network as boxes and arrows."""

import textwrap
from functools import partial

import numpy as np
from matplotlib.patches import FancyBboxPatch

from whichway.analysis.drawing.canvas import SAMPLE_WIDTH, Canvas, extent
from whichway.analysis.drawing.layout import positions
from whichway.analysis.drawing.routes import Routes
from whichway.analysis.drawing.scene import COLOURS, GREY, INK, PALE, SIGNS, Scene
from whichway.core.arrays import Array

_NAME_FONT, _DELAY_FONT, _NAME_COLUMNS = 9, 7.5, 18
_PADDING, _LEAST_BOX = np.array([14, 9]), np.array([30, 22])
_THINNEST, _THICKEST = 0.4, 2.6


def draw(canvas: Canvas, scene: Scene) -> None:
    names = [_wrapped(name) for name in scene.names]
    sizes = np.maximum([extent(name, _NAME_FONT) + _PADDING for name in names], _LEAST_BOX)
    centres = positions(scene, sizes)
    routes, ways = Routes(centres, sizes), [(link.source, link.target) for link in scene.links]
    curves = [routes.add(*way, keep_left=way[::-1] in ways) for way in ways]
    for pair in scene.same_step:
        _dashes(canvas, routes.add(*pair))
    for link, curve in zip(scene.links, curves, strict=True):
        _arrow(canvas, link.sign, _THINNEST + (_THICKEST - _THINNEST) * link.weight, curve)
    for link, curve in zip(scene.links, curves, strict=True):
        if link.delay:
            at, text = routes.label(curve), str(link.delay)
            _box(canvas, at, extent(text, _DELAY_FONT) + np.array([4, 0]), "white", "none")
            canvas.text(at, text, _DELAY_FONT, COLOURS[link.sign])
    for place, name in enumerate(names):
        ink, edge = (GREY, PALE) if place in scene.unusable else (INK, GREY)
        _box(canvas, centres[place], sizes[place], "#f5f7f9", edge)
        canvas.text(centres[place], name, _NAME_FONT, ink)

    def sample(sign: int | None, at: Array) -> None:
        line = at + np.linspace(-0.5, 0.5, 30)[:, None] * [SAMPLE_WIDTH, 0]
        return _dashes(canvas, line) if sign is None else _arrow(canvas, sign, 1.2, line)

    keys = [(SIGNS[sign], partial(sample, sign)) for sign in scene.signs]
    keys += [("same step", partial(sample, None))] * bool(scene.same_step)
    canvas.legend(keys, scene.remarks("Width", delays=True))


def _wrapped(name: str) -> str:
    """Break at spaces and after underscores where there are any."""
    # Names hold no tabs, so one can mark where an underscore allows a break.
    lines = textwrap.wrap(
        name.replace("_", "_\t"), _NAME_COLUMNS, expand_tabs=False, replace_whitespace=False
    )
    return "\n".join(lines).replace("\t", "")


def _box(canvas: Canvas, centre: Array, size: Array, fill: str, edge: str) -> None:
    corner = centre - size / 2
    box = FancyBboxPatch(tuple(corner), size[0], size[1], "round,pad=0,rounding_size=4")
    box.set(facecolor=fill, edgecolor=edge, linewidth=0.7)
    canvas.add(box, [corner, corner + size])


def _dashes(canvas: Canvas, curve: Array) -> None:
    canvas.line(curve, GREY, 0.9, dashes=(3.5, 2.5))


def _arrow(canvas: Canvas, sign: int, width: float, curve: Array) -> None:
    """The head is solid if the link raises, hollow if it lowers, and two strokes otherwise."""
    tip, length, colour = curve[-1], 5 + 1.3 * width, COLOURS[sign]
    shaft = curve[np.hypot(*(curve - tip).T) > length]
    along = (tip - shaft[-1]) / np.hypot(*(tip - shaft[-1])) * length
    base, wing = tip - along, 0.45 * np.array([-along[1], along[0]])
    canvas.line([*shaft, base if sign else tip - along * width / length], colour, width)
    head = np.array([base + wing, tip, base - wing])
    if sign:
        canvas.polygons([head], colour if sign > 0 else "white", colour, 0.9)
    else:
        canvas.line(head, colour, max(0.6 * width, 0.9), solid_joinstyle="miter")
