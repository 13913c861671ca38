"""Formats that store typed arrays: Parquet, NumPy's and MATLAB's."""

import io
import math
import zlib
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from whichway.core.arrays import Array
from whichway.reading import limits
from whichway.reading.names import listed


def parquet(data: bytes) -> pd.DataFrame:
    """The table in a Parquet file, with any index that pandas stored."""
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pa.BufferReader(data))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        return file.read().to_pandas(date_as_object=False)
    except (OSError, pa.ArrowException) as error:
        raise ValueError(f"it is not a readable Parquet file ({error})") from error


def npy(data: bytes) -> pd.DataFrame:
    """The array in a .npy file, with its columns numbered as in text with no header."""
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise ValueError(f"it is not a readable NumPy array of numbers ({error})") from error
    limits.check_shape(array.size, 1)
    frame = to_frame(array)
    limits.check_shape(*frame.shape)
    return frame.rename(columns=lambda name: str(name + 1) if isinstance(name, int) else name)


def mat(data: bytes) -> pd.DataFrame:
    """The longest arrays in a .mat file, side by side, including those in structs."""
    from scipy.io import matlab

    try:
        shapes = [shape for _, shape, _ in matlab.whosmat(io.BytesIO(data))]
        if (cells := sum(map(math.prod, shapes))) <= limits.MOST_CELLS:
            content = matlab.loadmat(io.BytesIO(data), simplify_cells=True)
    except NotImplementedError:
        raise ValueError("it is in MATLAB's format 7.3; save it with -v7") from None
    except (ValueError, TypeError, IndexError, OSError, zlib.error, matlab.MatReadError) as error:
        raise ValueError(f"it is not a readable MATLAB file ({error})") from error
    limits.check_shape(cells, 1)
    variables = _flattened(content)
    frames = {
        name: to_frame(one)
        for name, one in variables.items()
        if isinstance(one, np.ndarray) and one.dtype.kind in "fiub" and one.size and one.ndim < 4
    }
    if not frames:
        raise ValueError("it holds no array of numbers; save matrices or vectors, not a table")
    longest = max(frames.values(), key=len).index
    frames = {name: frame for name, frame in frames.items() if frame.index.equals(longest)}
    notes = [note for frame in frames.values() for note in frame.attrs["notes"]]
    if others := [name for name in variables if name not in frames]:
        notes.append(f"Left out, not being numbers of the same length: {listed(others)}.")
    limits.check_shape(len(longest), sum(frame.shape[1] for frame in frames.values()))
    columns = {
        name if frame.shape[1] == 1 else f"{name}[{place + 1}]": frame[place]
        for name, frame in frames.items()
        for place in frame
    }
    whole = pd.DataFrame(columns)
    whole.attrs["notes"] = notes
    return whole


def _flattened(content: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in content.items():
        if isinstance(value, Mapping):
            found |= _flattened(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            found[prefix + name] = value
    return found


def to_frame(array: Array, names: Sequence[Hashable] | None = None) -> pd.DataFrame:
    """A series, a matrix whose longer side is time, or trials by channels by time."""
    if not 1 <= array.ndim <= 3:
        raise ValueError(
            "an array must be time by channels, or trials by channels by time, "
            f"not of shape {array.shape}"
        )
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    index, notes = None, []
    size = " × ".join(map(str, array.shape))
    if array.ndim == 3:
        trials, channels, length = array.shape
        if channels > length:
            raise ValueError(
                f"an array of {size} has more channels than samples; "
                "order its axes as trials, channels, time"
            )
        notes.append(f"The array of {size} was taken as trials × channels × time.")
        index = pd.MultiIndex.from_product([range(trials), range(length)], names=["trial", "time"])
        array = array.transpose(0, 2, 1).reshape(trials * length, channels)
    elif array.ndim == 2 and array.shape[1] > len(array):
        notes.append(f"The array of {size} was taken as channels × time.")
        array = array.T
    frame = pd.DataFrame(array, index=index, columns=names)
    frame.attrs["notes"] = notes
    return frame
