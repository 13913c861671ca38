"""An analysis as JSON, CSV or NetCDF."""

import json
import math
from pathlib import Path
from typing import Any

from whichway import __version__
from whichway.analysis import Analysis
from whichway.core.atomic import replacing

FORMAT_VERSION = 1
# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def as_json(analysis: Analysis) -> str:
    """The links, the verdicts, the table's rows and all that explains them."""
    rows = [
        {key: _finite(value) for key, value in row.items()}
        for row in analysis.table.to_dict("records")
    ]
    return json.dumps(_about(analysis) | {"table": rows}, indent=2, allow_nan=False, default=str)


def write_table(analysis: Analysis, path: Path) -> None:
    """Save the table in the format of the path's suffix, whole or not at all."""
    table = analysis.table.astype({"source": str, "target": str})
    with replacing(path) as partial:
        if path.suffix.lower() == ".csv":
            table.map(inert).to_csv(partial, index=False)
            return
        import xarray as xr

        attributes = {
            key: value if isinstance(value, str | int | float) else json.dumps(value, default=str)
            for key, value in _about(analysis).items()
        }
        variables = {name: ("row", column.to_numpy()) for name, column in table.items()}
        try:
            xr.Dataset(variables, attrs=attributes).to_netcdf(partial, engine="netcdf4")
        except RuntimeError as error:
            # This is how the NetCDF library reports a full disk.
            raise OSError(f"cannot write {path}: {error}") from error


def _about(analysis: Analysis) -> dict[str, Any]:
    return {
        "links": analysis.links,
        "verdicts": [
            {"pair": one.pair, "kind": one.kind, "links": one.links, "text": one.text}
            for one in analysis.verdicts
        ],
        "caveat": analysis.caveat,
        "notes": analysis.notes,
        "choices": {str(name): text for name, text in analysis.choices.items()},
        "methods": analysis.methods,
        "alpha": analysis.alpha,
        "step": analysis.recording.step,
        "whichway_version": __version__,
        "format_version": FORMAT_VERSION,
    }


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA) else value
