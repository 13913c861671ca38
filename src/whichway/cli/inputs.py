"""The files that a command reads, and the options that say how."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whichway.cli.options import data_option, listed, option

if TYPE_CHECKING:
    import pandas as pd


def _reading(text: str, metavar: str) -> Any:
    return option("Reading (inferred unless given)", text, metavar=metavar)


Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        help="Text, xlsx, Parquet, NetCDF, .npy or .mat, perhaps in gzip or zip. "
        "Several are joined on time.",
    ),
]
Columns = Annotated[list[str] | None, data_option("The series to use. Default: all.", "A,B")]
Time = Annotated[str | None, data_option("The column that gives the order, or 'none'.")]
Trial = Annotated[str | None, data_option("The column that labels separate recordings.")]
Condition = Annotated[list[str] | None, data_option("Measured common drivers to allow for.", "A,B")]
Where = Annotated[
    str | None, data_option("Predict only the rows where this column is true or 1.", "COLUMN")
]
Sheet = Annotated[str | None, _reading("A sheet, a file in a zip, or a NetCDF group.", "NAME")]
Separator = Annotated[str | None, _reading("One character, 'tab' or 'space'.", "CHAR")]
Decimal = Annotated[str | None, _reading("The decimal mark: '.' or ','.", "CHAR")]
Header = Annotated[int | None, _reading("The line with the names; 0 for none.", "LINE")]
Missing = Annotated[list[str] | None, _reading("The codes for a missing value, or 'none'.", "A,B")]
Shape = Annotated[
    str | None, _reading("columns, long, across (times in the header) or months.", "SHAPE")
]

_FOR_THE_FILE = ("sheet", "separator", "decimal", "header")
READ = ("files", "time", "trial", "shape", "missing", *_FOR_THE_FILE)


def read(given: Mapping[str, Any]) -> tuple["pd.DataFrame", dict[str, Any]]:
    """From a command's arguments, one table and the options for arranging it."""
    from whichway.reading import read_table
    from whichway.recording import join

    files, time, trial, shape = (given[name] for name in ("files", "time", "trial", "shape"))
    missing = given["missing"] and listed(given["missing"], ())
    if missing and given["decimal"] == ",":
        missing = given["missing"]
    options = {name: given[name] for name in _FOR_THE_FILE}
    frames = [read_table(f, time=time, trial=trial, missing=missing, **options) for f in files]
    arranging = {"time": time, "trial": trial, "shape": shape, "missing": missing}
    if len(files) > 1:
        tables = dict(zip(_titles(files), frames, strict=True))
        frames = [join(tables, time=time, shape=shape, missing=missing)]
        # Each file has had its own time, shape and codes.
        arranging = {"trial": trial, "shape": "columns", "missing": "none"}
    return frames[0], {name: value for name, value in arranging.items() if value is not None}


def _titles(files: list[Path]) -> list[str]:
    """The shortest names that tell the files apart."""
    bare = [Path(file.name.removesuffix(".gz")).stem for file in files]
    for titles in (bare, [file.name for file in files], list(map(str, files))):
        if len(set(titles)) == len(files):
            return titles
    raise ValueError("a file is given twice")
