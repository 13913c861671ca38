"""Tables and Datasets as JSON, CSV and NetCDF. A file is written whole or not at all."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from whichway.core.atomic import replacing

if TYPE_CHECKING:
    import xarray as xr

# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def json_text(content: dict[str, Any], indent: int | None = 2) -> str:
    return json.dumps(content, indent=indent, allow_nan=False, default=str)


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


def write_netcdf(dataset: "xr.Dataset", path: Path) -> None:
    try:
        with replacing(path) as partial:
            dataset.to_netcdf(partial, engine="netcdf4")
    except RuntimeError as error:
        # This is how the NetCDF library reports a full disk.
        raise OSError(f"cannot write {path}: {error}") from error
