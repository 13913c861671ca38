"""The paper's figures, from cubes."""

from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure

from whichway.core.atomic import Paths
from whichway.figures import correlations, curves, maps
from whichway.figures.layout import save, styled
from whichway.figures.summaries import Cubes

FIGURES: dict[str, Callable[[Cubes], Figure]] = {
    "figure2": correlations.between_indices,
    "figure3": curves.linear,
    "figure4a": curves.ulam,
    "figure4b": curves.henon_uni,
    "figure5a": partial(maps.henon_bi, experiment="henon_identical", tail=1),
    "figure5b": partial(maps.henon_bi, experiment="henon_different", tail=5),
    "figureS1": correlations.with_baseline,
    "figureS2a": partial(curves.perturbed, family=("standardise", "scale_x", "scale_y")),
    "figureS2b": partial(curves.perturbed, family=("round_x", "round_y", "round_both")),
    "figureS3a": partial(curves.perturbed, family=("missing_10", "missing_20")),
    "figureS3b": partial(curves.perturbed, family=("noise_both", "noise_x", "noise_y")),
}


@styled
def write_figure(name: str, cubes: Cubes, paths: Paths) -> Figure:
    """Draw one figure and save it to each path, in the format of its suffix.

    Parameters
    ----------
    name
        The paper's name for it, from "figure2" to "figureS3b".
    cubes
        The cubes that it shows, by experiment, as from `whichway.cubes.open_cubes`.
    paths
        A list of files, in any format that Matplotlib writes.

    Returns
    -------
    matplotlib.figure.Figure
        The figure.

    Examples
    --------
    >>> import numpy as np, xarray as xr
    >>> from whichway.figures import write_figure
    >>> axes = dict(method_name=["pi"], direction=["xy", "yx"], T=[100], coupling=[0, 1], run=[0])
    >>> value = xr.DataArray(np.arange(4.0).reshape(1, 2, 1, 2, 1), axes)
    >>> cube = xr.Dataset({"value": value}, attrs={"units": "{}", "options": '{"100": {}}'})
    >>> figure = write_figure("figure3", {"linear": cube}, ["figure3.svg"])
    """
    figure = FIGURES[name](cubes)
    return save(figure, paths)
