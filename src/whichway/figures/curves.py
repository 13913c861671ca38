"""Each index against the coupling: Figures 3, 4, S2 and S3."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from whichway import indices
from whichway.core import labels
from whichway.figures import layout, summaries
from whichway.figures.exact import closed_form
from whichway.figures.summaries import Cubes

_DOTTED = (0, (1, 1.2))
_SHADE = "0.9"
_ULAM_SPANS = [summaries.ULAM_SYNCHRONISED[:4], summaries.ULAM_SYNCHRONISED[4:]]
# With fewer couplings than this, markers show where the curve was really measured.
_SPARSE = 30
# A curve this many times the size of the first, as rescaling gives, calls for a logarithmic axis.
WIDE_RANGE = 30


class Line(NamedTuple):
    label: str
    colour: str
    # Over method_name, coupling and run, and over direction if both are to be drawn.
    value: xr.DataArray


def linear(cubes: Cubes) -> Figure:
    """Figure 3: both directions on the linear process, with the closed forms dashed."""
    cube = cubes["linear"]
    T = int(cube["T"].max())
    curves = [
        Line(label, colour, cube.value.sel(T=T, direction=direction, drop=True))
        for (direction, label), colour in zip(labels.DIRECTIONS.items(), cycle(layout.COLOURS))
    ]
    key = Line2D([], [], color="black", linestyle="--", label="Closed form")
    title = f"Linear process, Y drives X, {labels.length(T)}"
    figure, axes = draw(cube, curves, title, "Index", keys=[key])
    couplings = np.linspace(float(cube.coupling.min()), float(cube.coupling.max()), 41)
    for method, panel in axes.items():
        exact = closed_form(cube, method, T, couplings)
        if exact is not None:
            panel.plot(couplings, exact.values, "--", color="black", linewidth=0.7)
    return figure


def ulam(cubes: Cubes) -> Figure:
    """Figure 4a: both directions on the Ulam lattice, for each length."""
    value = summaries.without_unstable_egc(cubes["ulam"].value, "ulam")
    return draw_ulam(cubes["ulam"], _by_length(value), "Ulam lattice, X drives Y")


def henon_uni(cubes: Cubes) -> Figure:
    """Figure 4b: the net index on the one-way Hénon maps. EGC* is EGC outside synchrony."""
    cube = cubes["henon_uni"]
    value = summaries.net(cube.value)
    if "egc" in value.method_name:
        stable = summaries.without_unstable_egc(value, "henon_uni").sel(method_name=["egc"])
        value = xr.concat([value, stable.assign_coords(method_name=["egc*"])], "method_name")
    title = f"One-way Hénon maps, X drives Y, {layout.NET}"
    spans = [(summaries.HENON_UNI_SYNCHRONISED_FROM, 1.0)]
    return draw(cube, _by_length(value), title, "D", spans=spans)[0]


def perturbed(cubes: Cubes, family: Sequence[str]) -> Figure:
    """Figures S2 and S3: the Ulam baseline, and those of the perturbations that were run."""
    value = summaries.without_unstable_egc(summaries.variants(cubes), "ulam")
    baseline = value.sel(variant="baseline")
    curves = [Line(labels.variant("baseline"), "black", baseline)] + [
        Line(labels.variant(name), colour, value.sel(variant=name))
        for name, colour in zip(family, cycle(layout.COLOURS))
        if name in value.variant
    ]
    title = f"Ulam lattice, X drives Y, {labels.length(int(baseline['T']))}"
    return draw_ulam(cubes["ulam"], curves, title)


def _by_length(value: xr.DataArray) -> list[Line]:
    return [
        Line(labels.length(T), colour, value.sel(T=T))
        for T, colour in zip(value["T"].values.tolist(), cycle(layout.COLOURS))
    ]


def draw_ulam(cube: xr.Dataset, curves: list[Line], title: str, quantity: str = "Index") -> Figure:
    """Fit each axis to the unsynchronised couplings, which the others would flatten."""
    figure, axes = draw(
        cube, curves, title, quantity, spans=_ULAM_SPANS, windows=summaries.ULAM_SYNCHRONISED
    )
    statistics = [summaries.mean_and_sd(summaries.without_synchronised(c.value)) for c in curves]
    bands = [xr.concat([mean - sd, mean + sd], "edge") for mean, sd in statistics]
    for method, panel in axes.items():
        edges = [band.sel(method_name=method).values for band in bands]
        first, *others = (summaries.percentile_limit(edge, 25) for edge in edges)
        if any(0 < WIDE_RANGE * first < size for size in others):
            panel.set_yscale("symlog", linthresh=10 ** np.round(np.log10(first)))
            panel.yaxis.set_major_formatter(lambda y, _: f"{y:g}".replace("-", "−"))
            panel.minorticks_off()
            panel.set_title("symlog axis", loc="left", fontsize=6, color="0.35")
        finite = np.concatenate([edge[np.isfinite(edge)] for edge in edges])
        if finite.size:
            panel.dataLim.intervaly = finite.min(), finite.max()
            panel.autoscale_view(scalex=False)
    return figure


def draw(
    cube: xr.Dataset,
    curves: list[Line],
    title: str,
    quantity: str,
    *,
    spans: Sequence[Sequence[float]] = (),
    windows: Sequence[float] = (),
    keys: Sequence[Artist] = (),
) -> tuple[Figure, dict[str, Axes]]:
    """Draw one panel for each method. A name that ends in * repeats that method's panel."""
    first = curves[0].value
    present = first.method_name.values.tolist()
    names = [
        name
        for method in labels.ordered_methods(name.rstrip("*") for name in present)
        for name in (method, f"{method}*")
        if name in present
    ]
    figure, axes = layout.panels(
        len(names),
        f"{title}: mean ± 1 sd over {layout.runs(first)}",
        height=1.2,
        gap=(0.56, 0.55),
        margins=(0.58, 0.1, 0.7, 0.36),
    )
    statistics = [summaries.mean_and_sd(curve.value) for curve in curves]
    # Each line is thinner than the one beneath, so that curves that coincide all show.
    widths = np.linspace(0.7 + 0.3 * (len(curves) - 1), 0.7, len(curves))
    couplings = first.coupling.values
    # On a sparse grid, a line to a narrow window of synchrony would draw it far too wide.
    apart = np.isin(couplings, windows) & (len(couplings) < _SPARSE)
    for name, panel in zip(names, axes, strict=True):
        method = name.rstrip("*")
        layout.name_panel(panel, indices.label(method) + name.removeprefix(method), "right")
        panel.set(xlabel="Coupling λ", ylabel=layout.with_unit(quantity, cube, method))
        panel.set(xlim=(-0.03, 1.03), xticks=[0, 0.5, 1])
        panel.spines[["top", "right"]].set_visible(False)
        panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        for span in spans:
            panel.axvspan(min(span) - 0.005, max(span) + 0.005, color=_SHADE, linewidth=0, zorder=0)
        for curve, width, both in zip(curves, widths, statistics, strict=True):
            mean, sd = (statistic.sel(method_name=name) for statistic in both)
            _plot(panel, mean, sd, apart, color=curve.colour, linewidth=width)
        if not any(np.isfinite(line.get_ydata()).any() for line in panel.lines):
            layout.mark_empty(panel)

    handles: list[Artist] = [Line2D([], [], color=c.colour, label=c.label) for c in curves]
    if "direction" in first.dims:
        handles.append(Line2D([], [], color="0.4", label=labels.DIRECTIONS["xy"]))
        handles.append(Line2D([], [], color="0.4", ls=_DOTTED, label=labels.DIRECTIONS["yx"]))
    handles += [*keys, Patch(color=_SHADE, label="Synchronised")] if spans else keys
    anchor = (0.5, 1 - 0.22 / figure.get_figheight())
    figure.legend(
        handles=handles, loc="upper center", bbox_to_anchor=anchor, ncols=8, columnspacing=1.2
    )
    return figure, dict(zip(names, axes, strict=True))


def _plot(
    panel: Axes, mean: xr.DataArray, sd: xr.DataArray, apart: np.ndarray, **style: Any
) -> None:
    """Draw one curve in each direction that it has. Couplings marked `apart` are not joined."""
    x = mean.coupling.values
    means, sds = (np.atleast_2d(a.transpose(..., "coupling").values) for a in (mean, sd))
    directions = mean.direction.values if "direction" in mean.dims else ["xy"]
    for direction, values, spread in zip(directions, means, sds, strict=True):
        reverse = direction == "yx"
        y = np.where(apart, np.nan, values)
        panel.fill_between(x, y - spread, y + spread, color=style["color"], alpha=0.2, linewidth=0)
        panel.plot(x, y, linestyle=_DOTTED if reverse else "-", **style)
        # A value between two gaps would be invisible as part of a line.
        joined = np.pad(np.isfinite(y), 1)
        marked = np.isfinite(values) & ((len(x) < _SPARSE) | ~(joined[:-2] | joined[2:]))
        if marked.any():
            face = "white" if reverse else style["color"]
            panel.plot(x[marked], values[marked], "o", mfc=face, markeredgewidth=0.5, **style)
