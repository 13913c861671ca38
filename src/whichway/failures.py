"""The cells of a cube on which a plug-in raised."""

from collections import Counter
from collections.abc import Iterable

import xarray as xr

from whichway.cubes import notes
from whichway.plugins import FAILED


def count_failures(cube: xr.Dataset) -> dict[str, Counter[str]]:
    """Count the cells with each error, for each method that has any.

    Parameters
    ----------
    cube
        As from `whichway.cubes.open_cube`.

    Returns
    -------
    dict
        For each method's name, the number of cells with each message.

    Examples
    --------
    >>> import xarray as xr
    >>> from whichway.failures import count_failures
    >>> note = ("method_name", "run"), [[1, 0, 1]], {"meanings": '["", "error in mine: a gap"]'}
    >>> count_failures(xr.Dataset({"note": note}, {"method_name": ["mine"]}))
    {'mine': Counter({'error in mine: a gap': 2})}
    """
    text = notes(cube)
    counts = {
        str(method): Counter(
            note for note in text.sel(method_name=method).values.flat if note.startswith(FAILED)
        )
        for method in text.method_name.values
    }
    return {method: errors for method, errors in counts.items() if errors}


def failure_report(cubes: Iterable[xr.Dataset]) -> list[str]:
    """One line for each experiment and method with errors: their count, and the commonest."""
    lines = []
    for cube in (cube for cube in cubes if "note" in cube):
        cells = cube.note.size // cube.sizes["method_name"]
        # A system or a perturbation that raises costs every method the same cells.
        alike: dict[str, list[str]] = {}
        for method, errors in count_failures(cube).items():
            others = f"; the commonest of {len(errors)} messages" * (len(errors) > 1)
            text = f"{errors.total()} of {cells} cells are NaN: {errors.most_common(1)[0][0]}"
            alike.setdefault(text + others, []).append(method)
        name = cube.attrs["experiment"]
        lines += [f"{', '.join(methods)} on {name}: {text}" for text, methods in alike.items()]
    return lines
