"""Plots of the null, the grid and the local values. Each returns its figure."""

from typing import TYPE_CHECKING, Any

import numpy as np

from whichway.core import checks
from whichway.discrete.estimate import TransferEntropy
from whichway.discrete.shifts import ShiftTest

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BLUE, _ORANGE, _GREY = "#0072B2", "#D55E00", "#999999"
_BITS = "Transfer entropy (bits)"
_SETTINGS = {
    "source_lag": ("d", "Source lag d (samples)"),
    "target_history": ("k", "Target history k (samples)"),
    "source_history": ("l", "Source history l (samples)"),
}
_MOST_STRETCHES = 600
_MOST_TRIAL_MARKS = 100


def _axes(ax: "Axes | None") -> Any:
    from matplotlib.figure import Figure

    axes = Figure(figsize=(8, 3.4), layout="constrained").subplots() if ax is None else ax
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _finish(axes: Any, x: str, y: str) -> "Figure":
    axes.set(xlabel=x, ylabel=y)
    count = len(axes.get_legend_handles_labels()[1])
    place = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    axes.legend(frameon=False, fontsize="small", ncols=1 + count // 16, **place)
    return axes.figure


def plot_null(test: ShiftTest, ax: "Axes | None" = None) -> "Figure":
    """The estimate beside a histogram of its surrogates.

    Parameters
    ----------
    test
        From `shift_test`.
    ax
        Where to draw. By default, in a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import numpy as np
    >>> import whichway as ww
    >>> x = np.random.default_rng(0).integers(2, size=1000)
    >>> y = np.roll(x, 1)  # y copies x a step later
    >>> pasts = {"target_history": 1, "source_history": 1, "source_lag": 1}
    >>> figure = ww.discrete.plot_null(ww.discrete.shift_test(x, y, **pasts, shifts=range(10, 99)))
    """
    if np.isnan(test.p):
        raise ValueError(f"there is no null to plot: {test.note}")
    axes = _axes(ax)
    low, high = min(test.null.min(), test.bits), max(test.null.max(), test.bits)
    span = low, max(high, low + 1e-9) if high else 1.0
    axes.hist(test.null, 60, range=span, color=_GREY, label=f"{len(test.null):,} shifts")
    axes.axvline(test.null_mean, color="black", ls=":", label=f"Their mean, {test.null_mean:.3g}")
    axes.axvline(test.bits, color=_ORANGE, label=f"Observed, {test.bits:.3g}\np = {test.p:.3g}")
    axes.locator_params(axis="y", integer=True)
    return _finish(axes, _BITS, "Surrogates")


def plot_sensitivity(
    grid: "pd.DataFrame", ax: "Axes | None" = None, *, against: str | None = None
) -> "Figure":
    """Every row of a grid, against one setting: by default, that with the most values.

    There is a line for each combination of the other two, dotted for the surrogates' mean.

    Parameters
    ----------
    grid
        From `sensitivity`.
    ax
        Where to draw. By default, in a new figure.
    against
        The name of the setting on the horizontal axis.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import numpy as np
    >>> import whichway as ww
    >>> x = np.random.default_rng(0).integers(2, size=1000)
    >>> y = np.roll(x, 1)  # y copies x a step later
    >>> grid = ww.discrete.sensitivity(
    ...     x, y, target_histories=[1], source_histories=[1], source_lags=[1, 2]
    ... )
    >>> figure = ww.discrete.plot_sensitivity(grid)
    """
    against = against or max(_SETTINGS, key=lambda setting: grid[setting].nunique())
    checks.choice("against", against, _SETTINGS)
    axes, others = _axes(ax), [setting for setting in _SETTINGS if setting != against]
    for number, (values, rows) in enumerate(grid.sort_values(against).groupby(others)):
        label = ", ".join(f"{_SETTINGS[s][0]} = {v}" for s, v in zip(others, values, strict=True))
        # The colours repeat after ten lines.
        marker = "os^Dv"[number // 10 % 5]
        (line,) = axes.plot(rows[against], rows["bits"], marker=marker, ms=4, label=label)
        if "null_mean" in grid:
            axes.plot(rows[against], rows["null_mean"], ":_", color=line.get_color())
    if "null_mean" in grid:
        axes.plot([], [], ":", color="black", label="Surrogate mean")
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.set_ylim(bottom=0)
    return _finish(axes, _SETTINGS[against][1], _BITS)


def plot_local(result: TransferEntropy | ShiftTest, ax: "Axes | None" = None) -> "Figure":
    """The local values over time. A long series shows the range and mean of each stretch.

    Parameters
    ----------
    result
        From `transfer_entropy` or `shift_test`.
    ax
        Where to draw. By default, in a new figure.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import numpy as np
    >>> import whichway as ww
    >>> x = np.random.default_rng(0).integers(2, size=1000)
    >>> y = np.roll(x, 1)  # y copies x a step later
    >>> pasts = {"target_history": 1, "source_history": 1, "source_lag": 1}
    >>> figure = ww.discrete.plot_local(ww.discrete.transfer_entropy(x, y, **pasts))
    """
    estimate = result.observed if isinstance(result, ShiftTest) else result
    if not estimate.n:
        raise ValueError(f"there are no local values to plot: {estimate.note}")
    axes, local = _axes(ax), estimate.local
    samples, ends = estimate.transitions.samples, estimate.transitions.states.ends
    if len(local) <= _MOST_STRETCHES:
        axes.vlines(samples, 0, local, color=_BLUE, lw=0.6)
        axes.plot(samples, local, ".", color=_BLUE, ms=3, label="Local value")
    else:
        width = -(-len(local) // (_MOST_STRETCHES // 2))
        starts = np.arange(0, len(local), width)
        low, high, total = (way.reduceat(local, starts) for way in (np.minimum, np.maximum, np.add))
        means, at = total / np.diff(starts, append=len(local)), samples[starts]
        axes.vlines(at, low, high, color=_BLUE, alpha=0.3, label=f"Range of {width:,} in a row")
        axes.plot(at, means, ".", color=_BLUE, ms=3, label="Their mean")
    axes.axhline(0, color="black", lw=0.6)
    axes.axhline(estimate.bits, color=_ORANGE, label=f"Estimate, {estimate.bits:.3g}")
    if 1 < len(ends) <= _MOST_TRIAL_MARKS:
        full = axes.get_xaxis_transform()
        axes.vlines(ends[:-1] - 0.5, 0, 1, _GREY, "--", label="End of a trial", transform=full)
    axes.locator_params(axis="x", integer=True)
    return _finish(axes, "Sample", "Local transfer entropy (bits)")
