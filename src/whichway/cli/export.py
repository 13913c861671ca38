"""What the commands save: JSON, CSV and, for an analysis, NetCDF."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from whichway import __version__
from whichway.core.atomic import replacing

if TYPE_CHECKING:
    import xarray as xr

    from whichway.analysis import Analysis

FORMAT_VERSION = 1
# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def json_text(content: dict[str, Any]) -> str:
    return json.dumps(content, indent=2, allow_nan=False, default=str)


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows, with None for whatever is missing or infinite."""
    known = table.notna() & ~table.isin([math.inf, -math.inf])
    return table.astype(object).where(known, None).to_dict("records")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    def inert(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA) else value

    text = {name: column.map(inert) for name, column in table.items() if column.dtype.kind == "O"}
    with replacing(path) as partial:
        table.assign(**text).to_csv(partial, index=False)


def as_json(analysis: "Analysis") -> str:
    """The links, the verdicts, the rows of both tables and all that explains them."""
    return json_text(_about(analysis) | {"table": records(analysis.table)})


def write_table(analysis: "Analysis", path: Path) -> None:
    """Save the table in the format of the path's suffix, whole or not at all."""
    table = analysis.table.astype({"source": str, "target": str})
    if path.suffix.lower() == ".csv":
        return write_csv(table, path)
    import xarray as xr

    from whichway.cubes import attributes

    variables = {name: ("row", column.to_numpy()) for name, column in table.items()}
    # NetCDF has no Boolean attributes.
    about = _about(analysis) | {"pairwise": int(analysis.pairwise)}
    _write_netcdf(xr.Dataset(variables, attrs=attributes(about)), path)


def write_network(analysis: "Analysis", path: Path) -> None:
    """Save the network as CSV rows, or as NetCDF over source and target."""
    if path.suffix.lower() == ".csv":
        return write_csv(analysis.network, path)
    _write_netcdf(analysis.to_xarray(), path)


def _write_netcdf(dataset: "xr.Dataset", path: Path) -> None:
    try:
        with replacing(path) as partial:
            dataset.to_netcdf(partial, engine="netcdf4")
    except RuntimeError as error:
        # This is how the NetCDF library reports a full disk.
        raise OSError(f"cannot write {path}: {error}") from error


def _about(analysis: "Analysis") -> dict[str, Any]:
    return {
        "links": analysis.links,
        "same_step": analysis.same_step,
        "network": records(analysis.network),
        "verdicts": [
            {"pair": one.pair, "kind": one.kind, "links": one.links, "text": one.text}
            for one in analysis.verdicts
        ],
        "caveat": analysis.caveat,
        "notes": analysis.notes,
        "choices": {str(name): text for name, text in analysis.choices.items()},
        "methods": analysis.methods,
        "alpha": analysis.alpha,
        "control": analysis.control,
        "pairwise": analysis.pairwise,
        "tried": analysis.tried,
        "step": analysis.recording.step,
        "whichway_version": __version__,
        "format_version": FORMAT_VERSION,
    }
