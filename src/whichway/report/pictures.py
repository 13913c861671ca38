"""Matplotlib's figures as files, and as images within a page."""

import base64
import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from whichway.core.atomic import replacing

# A drawing's sizes suit print, and a screen wants more.
_PIXELS_PER_INCH = 125
_RASTER_DPI = 200
# The viewer sets an SVG's text, and it has fonts for scripts that Matplotlib lacks.
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "whichway"}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def embedded(draw: Callable[[], Figure]) -> dict[str, Any]:
    """A drawing as an SVG in base 64, and its width in pixels."""
    svg = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = _write(draw, svg, "svg")
    return {
        "data": base64.b64encode(svg.getvalue()).decode(),
        "width": round(figure.get_figwidth() * _PIXELS_PER_INCH),
    }


def write_picture(draw: Callable[[], Figure], path: Path) -> None:
    """Save a drawing in the format of the path's suffix, whole or not at all."""
    with replacing(path) as partial:
        _write(draw, partial, path.suffix.lower().removeprefix("."))


def _write(draw: Callable[[], Figure], file: Path | io.BytesIO, kind: str) -> Figure:
    with matplotlib.rc_context(_STYLE):
        figure = draw()
        figure.savefig(file, format=kind, dpi=_RASTER_DPI, metadata=_UNDATED.get(kind))
    return figure
