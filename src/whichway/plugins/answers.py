"""Checking what a plain function returns."""

import reprlib
from typing import Any

import numpy as np

from whichway.core.arrays import Array
from whichway.core.results import Result
from whichway.plugins import PluginError


def as_result(found: Any, name: str, rows: int) -> Result:
    """Turn `(xy, yx)`, or anything with those attributes, into a `Result`."""
    if isinstance(found, Result) and isinstance(found.xy, float) and isinstance(found.yx, float):
        return found
    named = hasattr(found, "xy") and hasattr(found, "yx")
    wanted = "two numbers, (xy, yx)"
    xy, yx = _numbers((found.xy, found.yx) if named else found, (2,), name, wanted).tolist()
    unit, note = (str(getattr(found, field, "")) for field in ("unit", "note"))
    return Result(xy, yx, getattr(found, "n", rows), unit, note)


def as_pair(found: Any, name: str, length: int) -> Array:
    """Turn `(x, y)` into the two rows of a new array."""
    return _numbers(found, (2, length), name, f"two series of {length} numbers each, (x, y)")


def _numbers(found: Any, shape: tuple[int, ...], name: str, wanted: str) -> Array:
    try:
        array = np.ma.asarray(found) if np.ma.isMaskedArray(found) else np.asarray(found)
        if array.shape == shape and array.dtype.kind in "biuf":
            return np.ma.filled(array.astype(np.float64), np.nan)
    except (TypeError, ValueError):
        pass
    raise PluginError(f"{name} must return {wanted}, but returned {_shown(found)}")


def _shown(found: Any) -> str:
    if getattr(found, "ndim", 0):
        return f"an array of shape {found.shape}"
    if isinstance(found, tuple) and 1 < len(found) < 5:
        return f"({', '.join(map(_shown, found))})"
    return reprlib.repr(found.item() if isinstance(found, np.generic) else found)
