"""Checks on option values, with errors that name the option."""

import math
import numbers
from collections.abc import Collection
from typing import Any

import numpy as np

_WHOLE, _REAL = (int, np.integer), (float, numbers.Real)


def whole(name: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    """Return `value` as an int, if it is a whole number within the bounds."""
    if isinstance(value, bool) or not isinstance(value, _WHOLE):
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    if not least <= value <= most:
        bound = f"at least {least}" if value < least else f"at most {most}"
        raise ValueError(f"{name} must be {bound}, not {value}")
    return int(value)


def real(name: str, value: Any, *, zero: bool = False) -> float:
    """Return `value` as a float, if it is finite and positive (or zero, where that is allowed)."""
    number = isinstance(value, _REAL) and not isinstance(value, bool)
    if not (number and math.isfinite(value) and (value > 0 or (zero and value == 0))):
        kind = "zero or a positive number" if zero else "a positive number"
        raise ValueError(f"{name} must be {kind}, not {value!r}")
    return float(value)


def flag(name: str, value: Any) -> bool:
    """Return `value` as a bool, if it is one."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def choice(name: str, value: Any, allowed: Collection[str]) -> None:
    """Refuse a `value` that is not among those allowed."""
    if not isinstance(value, str) or value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")
