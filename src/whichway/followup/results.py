"""What the Datasets of all follow-up questions share: their stamp, their words and their files."""

import importlib
import json
from collections.abc import Hashable, Iterable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from whichway import __version__
from whichway.analysis.listing import Listing, probability
from whichway.core import saving
from whichway.core.atomic import write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT_VERSION = 1
SUFFIXES = (".nc", ".csv", ".json")
_BLANKABLE = {"b": "boolean", "i": "Int64"}
HEADINGS = {
    "spectral": "At which frequency?",
    "over_time": "When?",
    "smap": "In which state?",
    "cross_map": "Which comes first?",
    "compare": "In which recordings?",
}


def stamp(
    dataset: xr.Dataset, question: str, *, notes: Iterable[str] = (), **about: Any
) -> xr.Dataset:
    """Mark a Dataset as the answer to `question`, with attributes that NetCDF can hold.

    Numbers and texts stay as they are, True and False become 1 and 0, None is left out, and
    anything else becomes JSON. `notes` are sentences on the data, which every output shows.
    """
    marks = {"whichway_version": __version__, "format_version": FORMAT_VERSION}
    given = {"question": question, **dataset.attrs, **about, "notes": list(notes), **marks}
    stamped = dataset.copy()
    stamped.attrs = {key: _attribute(value) for key, value in given.items() if value is not None}
    return stamped


def _attribute(value: Any) -> str | int | float:
    value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
    if isinstance(value, bool):
        return int(value)
    return value if isinstance(value, str | int | float) else json.dumps(value, default=str)


def labels(names: Iterable[Hashable]) -> list:
    """Names as a coordinate. NetCDF holds labels that are all whole numbers or all text."""
    names = list(names)
    numbered = all(isinstance(name, int | np.integer) for name in names)
    return names if numbered else [str(name) for name in names]


def question(dataset: xr.Dataset) -> str:
    """The name of the question that a Dataset answers."""
    name = dataset.attrs.get("question") if isinstance(dataset, xr.Dataset) else None
    if not isinstance(name, str) or name not in HEADINGS:
        found = "a Dataset with no such mark" if isinstance(dataset, xr.Dataset) else ""
        raise ValueError(
            f"expected the Dataset that one of {', '.join(HEADINGS)} returns, "
            f"not {found or type(dataset).__name__}"
        )
    if (version := dataset.attrs.get("format_version", FORMAT_VERSION)) > FORMAT_VERSION:
        raise ValueError(f"this result has format {version}, which needs a newer whichway")
    return name


def heading(dataset: xr.Dataset) -> str:
    return HEADINGS[question(dataset)]


def notes(dataset: xr.Dataset) -> list[str]:
    return json.loads(dataset.attrs.get("notes", "[]"))


def wording(dataset: xr.Dataset) -> ModuleType:
    """The module with the question's `sentences`, `table` and `methods`."""
    return importlib.import_module(f"whichway.followup.{question(dataset)}.wording")


def figure(dataset: xr.Dataset) -> "Figure":
    """The question's drawing. Names in it are text, even between dollar signs."""
    import matplotlib
    from matplotlib.text import Text

    drawing = importlib.import_module(f"whichway.followup.{question(dataset)}.drawing")
    with matplotlib.rc_context({"text.parse_math": False, "text.usetex": False}):
        drawn = drawing.draw(dataset)
        # Tick labels are made when first sought, which must be under these settings.
        drawn.findobj(Text)
    return drawn


def cells(dataset: xr.Dataset, most: int) -> Listing:
    """The first rows of the question's table, as text. Its `attrs["caption"]` goes beneath."""
    table = wording(dataset).table(dataset)
    said = [f"The first {most} of {len(table):,} rows."] * (len(table) > most)
    said += filter(None, [table.attrs.get("caption")])
    headings = [str(name) for name in table.columns]
    shown = table.head(most).astype(object).itertuples(index=False)
    rows = [[_cell(*both) for both in zip(headings, row, strict=True)] for row in shown]
    headings = [name.replace("_", " ") for name in headings]
    headings = [name if _is_p(name) else name[:1].upper() + name[1:] for name in headings]
    return Listing(" ".join(said), headings, rows, min(2, len(headings)))


def _is_p(heading: str) -> bool:
    return heading.replace("_", " ").split(" ")[0] == "p"


def _cell(heading: str, value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if pd.isna(value) is True:
        return "-"
    if isinstance(value, float | np.floating):
        if _is_p(heading):
            return probability(float(value))
        return f"{value:z.3g}" if abs(float(value)) < 999 else f"{value:.8g}"
    return str(value).removesuffix(" 00:00:00")


def tidy(dataset: xr.Dataset) -> pd.DataFrame:
    """Every variable as a column, with a row for each combination of labels.

    A variable is repeated along the dimensions that it lacks. Variables that cannot share rows,
    such as those over frequency and those over bands, get a block of rows each.
    """
    shapes = list(dict.fromkeys(frozenset(one.dims) for one in dataset.data_vars.values()))
    blocks = []
    for dims in (one for one in shapes if not any(one < other for other in shapes)):
        order = next(one.dims for one in dataset.data_vars.values() if set(one.dims) == dims)
        part = dataset.drop_dims([dim for dim in dataset.dims if dim not in dims])
        block = part.to_dataframe(order).reset_index()
        if {"source", "target"} <= dims:
            # A series is no link of itself, unless the question gives it numbers.
            own = block["source"].astype(str) == block["target"].astype(str)
            paired = [name for name, one in part.items() if {"source", "target"} <= set(one.dims)]
            if block.loc[own, paired].select_dtypes(float).isna().all(axis=None):
                block = block[~own]
        # So that whole numbers and truth values survive the blanks of other blocks.
        kinds = {name: kind.kind for name, kind in block.dtypes.items() if kind.kind in _BLANKABLE}
        blocks.append(block.astype({name: _BLANKABLE[kind] for name, kind in kinds.items()}))
    table = pd.concat(blocks, ignore_index=True)
    first = [name for name in table.columns if name in dataset.dims]
    return table[[*first, *table.columns.drop(first)]]


def as_json(dataset: xr.Dataset) -> str:
    """The findings in words and as a table, and every coordinate and variable as nested lists."""
    words = wording(dataset)
    about = {key: _attribute(value) for key, value in dataset.attrs.items()}
    content = {key: None if pd.isna(value) else value for key, value in about.items()} | {
        "notes": notes(dataset),
        "sentences": words.sentences(dataset),
        "methods": words.methods(dataset),
        "table": saving.records(words.table(dataset)),
        "coords": {name: _nested(one) for name, one in dataset.coords.items()},
        "data_vars": {name: _nested(one) for name, one in dataset.data_vars.items()},
    }
    return saving.json_text(content, indent=None)


def _nested(variable: xr.DataArray) -> dict[str, Any]:
    values = variable.to_numpy()
    known = np.isfinite(values) if values.dtype.kind == "f" else pd.notna(values)
    if values.dtype.kind == "M":
        values = np.datetime_as_string(values, "auto")
    elif values.dtype.kind == "m":
        values = values.astype(str)
    return {
        "dims": variable.dims,
        "attrs": {key: _attribute(value) for key, value in variable.attrs.items()},
        "data": np.where(known, values.astype(object), np.array(None)).tolist(),
    }


def save(dataset: xr.Dataset, path: str | Path) -> None:
    """Save the result of a follow-up question, whole or not at all.

    Parameters
    ----------
    dataset
        The result of `spectral`, `over_time`, `smap` or `compare`.
    path
        Its suffix gives the format: .nc, .csv or .json.

    Examples
    --------
    >>> import whichway as ww
    >>> from whichway.followup.results import save
    >>> data = dict(zip("xy", ww.systems.linear(300, 0.5)))
    >>> save(ww.spectral(data), "spectra.nc")
    """
    question(dataset)
    path = Path(path)
    match path.suffix.lower():
        case ".nc":
            saving.write_netcdf(dataset, path)
        case ".csv":
            saving.write_csv(tidy(dataset), path)
        case ".json":
            write_text(path, as_json(dataset))
        case _:
            raise ValueError(f"{path} must end in {' or '.join(SUFFIXES)}")
