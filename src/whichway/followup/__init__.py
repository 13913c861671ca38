"""The questions that follow a link: at which frequency, when, in which state, and in whom.

Each is a subpackage, whose function of the same name returns a Dataset that `results.stamp` has
marked. Its `drawing` has `draw(dataset)`. Its `wording` has `sentences(dataset)`, the first of
which is the headline, `table(dataset)` and `methods(dataset)`. The plot, the files, the terminal
and the report need no more than that.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import xarray as xr
    from matplotlib.figure import Figure


def plot(dataset: "xr.Dataset") -> "Figure":
    """Draw the result of `spectral`, `over_time`, `smap` or `compare`.

    Parameters
    ----------
    dataset
        The result, or the same as read from its NetCDF file.

    Returns
    -------
    matplotlib.figure.Figure
        A figure that pyplot manages, so `pyplot.show()` shows it.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.linear(500, 0.5, seed=0)
    >>> figure = ww.plot(ww.spectral({"x": x, "y": y}))
    """
    from matplotlib import pyplot

    from whichway.followup import results

    figure = results.figure(dataset)
    # Before Matplotlib 3.11, this is the one way to hand pyplot a figure that it did not make.
    return pyplot.figure(FigureClass=lambda **_: figure)  # type: ignore[arg-type]
