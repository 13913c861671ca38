"""The picture of a network: a `graph` for a few series, a `matrix` for many."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from whichway.analysis.drawing import graph, matrix
from whichway.analysis.drawing.canvas import Canvas
from whichway.analysis.drawing.scene import Scene

if TYPE_CHECKING:
    from whichway.analysis.result import Analysis

MOST_NODES, MOST_LINES = 20, 50


def kind_for(analysis: "Analysis") -> str:
    lines = len(analysis.links) + len(analysis.same_step)
    return "graph" if len(analysis.names) <= MOST_NODES and lines <= MOST_LINES else "matrix"


def draw(
    analysis: "Analysis",
    ax: Axes | None = None,
    kind: str = "auto",
    new_figure: Callable[[], Figure] = Figure,
) -> Figure:
    """Draw to fit `ax`, or else on a new figure of just the right size."""
    kinds = {"graph": graph.draw, "matrix": matrix.draw}
    if kind != "auto" and kind not in kinds:
        raise ValueError(f"kind must be 'auto', 'graph' or 'matrix', not {kind!r}")
    canvas = Canvas(ax or new_figure().add_axes((0, 0, 1, 1)))
    kinds[kind_for(analysis) if kind == "auto" else kind](canvas, Scene.of(analysis))
    return canvas.finish(resize=ax is None)
