"""From a DataFrame, a mapping, an array or a Dataset to one set of typed columns."""

import difflib
import sys
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whichway.core.series import is_trials
from whichway.reading import arrays, datasets, names
from whichway.reading.columns import NOT_A_NUMBER, typed
from whichway.reading.context import Context
from whichway.reading.options import Options


@dataclass(frozen=True)
class RawTable:
    """Columns of one length, indexed from 0.

    `index` names those that were a DataFrame's index. `trials` numbers each row's trial, if the
    data came as lists of trials. `time` is the column that the source marks as time, and `pieces`
    numbers the stretches between a file's repeated headers.
    """

    columns: dict[Hashable, pd.Series]
    length: int
    index: list[Hashable]
    trials: np.ndarray | None
    notes: list[str]
    time: Hashable = None
    pieces: np.ndarray | None = None

    def find(self, option: str, name: Hashable) -> Hashable:
        """The column that `name`, given for `option`, stands for."""
        if not isinstance(name, Hashable):
            raise ValueError(f"{option} takes the name of a column, not a {type(name).__name__}")
        if name in self.columns:
            return name
        spelled = {str(known): known for known in self.columns}
        if str(name) in spelled:
            return spelled[str(name)]
        folded = {text.casefold(): text for text in spelled}
        close = difflib.get_close_matches(str(name).casefold(), folded, 1)
        hint = f" Did you mean {folded[close[0]]!r}?" if close else ""
        present = names.listed(spelled, 30)
        raise ValueError(f"{option}: there is no column {name!r}.{hint} The columns are {present}")

    def find_all(self, option: str, wanted: Iterable[Hashable]) -> list[Hashable]:
        return list(dict.fromkeys(self.find(option, name) for name in several(wanted)))

    def present(self, wanted: Iterable[Hashable]) -> list[Hashable]:
        """The columns that some of the names stand for."""
        spelled = {str(known): known for known in self.columns}
        return [spelled[str(name)] for name in wanted if str(name) in spelled]


def several(wanted: Any) -> list[Hashable]:
    """A name, some names or None as a list."""
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        return [] if wanted is None else [wanted]
    return list(wanted)


def table(
    data: Any, time: Hashable = None, trial: Hashable = None, missing: tuple[str, ...] | None = None
) -> RawTable:
    """Take the columns out of `data`, and read any text that spells numbers or dates."""
    trials, xarray = None, sys.modules.get("xarray")
    if xarray and isinstance(data, xarray.DataArray):
        data = data.to_dataset(
            name="" if data.name is None and data.ndim > 1 else data.name or "value"
        )
    if xarray and isinstance(data, xarray.Dataset):
        data = datasets.to_frame(data, time, trial)
    elif isinstance(data, np.ndarray):
        data = arrays.to_frame(data.astype(float).filled(np.nan) if np.ma.isMA(data) else data)  # type: ignore[attr-defined]
    elif isinstance(data, Mapping):
        data, trials = _from_mapping(data)
    elif not isinstance(data, pd.DataFrame):
        raise TypeError(
            "data must be a DataFrame, an array, a mapping from names to arrays, or an xarray "
            f"Dataset or DataArray, not {type(data).__name__}"
        )
    if not len(data):
        raise ValueError("the data have no rows")
    index, notes = data.index, list(data.attrs.get("notes", []))
    plain = index.names == [None] and index.equals(pd.RangeIndex(len(data)))
    levels = [] if plain else [index.get_level_values(i) for i in range(index.nlevels)]
    unnamed = ["trial"] * (len(levels) - 1) + ["index"]
    titles = [level.name or title for level, title in zip(levels, unnamed, strict=False)]
    labels = names.distinct([*data.columns, *titles])
    raw = [data.iloc[:, place] for place in range(data.shape[1])] + levels
    columns = _typed(
        {k: pd.Series(v.array) for k, v in zip(labels, raw, strict=True)}, missing, notes
    )
    marked, pieces = data.attrs.get("time"), None
    if "joins" in data.attrs and index.dtype.kind == "i":
        pieces = np.searchsorted(data.attrs["joins"], index, "right")
    return RawTable(
        columns, len(data), labels[data.shape[1] :], trials, list(dict.fromkeys(notes)),
        marked if marked in columns else None, pieces,
    )  # fmt: skip


def _from_mapping(data: Mapping[Hashable, Any]) -> tuple[pd.DataFrame, np.ndarray | None]:
    if data and all(isinstance(one, pd.Series) and one.index.is_unique for one in data.values()):
        return pd.DataFrame(dict(data)), None
    columns, lengths = {}, {}
    for name, given in data.items():
        parts = given if is_trials(given) else [given]
        if any(np.ndim(part) != 1 for part in parts):
            raise ValueError(f"{name} must be one series, or a list with one series for each trial")
        columns[name] = pd.concat([pd.Series(part) for part in parts], ignore_index=True)
        lengths[name] = [len(part) for part in parts]
    first = next(iter(lengths), None)
    for name, length in lengths.items():
        if length != lengths[first]:
            shown = [names.listed(lengths[one]) for one in (first, name)]
            raise ValueError(
                f"the lengths differ: {first} has {shown[0]} and {name} has {shown[1]}"
            )
    sizes = lengths.get(first, [])
    trials = np.repeat(np.arange(len(sizes)), sizes) if len(sizes) > 1 else None
    return pd.DataFrame(columns), trials


def _typed(
    columns: dict[Hashable, pd.Series], missing: tuple[str, ...] | None, notes: list[str]
) -> dict[Hashable, pd.Series]:
    texts = {}
    said: list[str] = []
    for name, column in columns.items():
        if isinstance(column.dtype, pd.PeriodDtype):
            column = column.dt.to_timestamp()
        elif isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind in "Mm":
            column = pa.array(column).to_pandas(date_as_object=False)
        columns[name] = column = column.infer_objects()
        if column.dtype.kind in "OU" and not isinstance(column.dtype, pd.CategoricalDtype):
            text = pa.array(column.astype("string"), pa.string())
            if isinstance(text, pa.ChunkedArray):
                text = text.combine_chunks()
            context = Context(str(name), "row", np.arange(1, len(column) + 1), said)
            texts[name] = pc.utf8_trim_whitespace(text.fill_null("")), context
    columns |= zip(texts, typed(texts.values(), Options(missing=missing)), strict=True)
    # Stray text is reported as the reason why its column is of no use.
    notes += [note for note in said if NOT_A_NUMBER not in note]
    return columns
