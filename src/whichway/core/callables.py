"""Seeing through what wraps an index, a system or a perturbation."""

from collections.abc import Callable
from functools import partial
from typing import Any


class Wrapper:
    """Stands for `function`, with `options` that it was configured with."""

    function: Callable[..., Any]
    options: dict[str, Any]


def unwrapped(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function within a plug-in or a partial."""
    if isinstance(function, Wrapper):
        return unwrapped(function.function)
    return unwrapped(function.func) if isinstance(function, partial) else function


def name_of(function: Callable[..., Any]) -> str:
    """What to call a function, a partial or a callable object."""
    named = function if hasattr(function, "__name__") else unwrapped(function)
    return str(getattr(named, "__name__", type(named).__name__)).strip("<>")


def own_options(function: Callable[..., Any]) -> dict[str, Any]:
    """The options that a plug-in was configured with. Other functions have none."""
    return function.options if isinstance(function, Wrapper) else {}


def fixed_options(function: Callable[..., Any]) -> dict[str, Any]:
    """The options that were set for a function, by any plug-in entries and partials around it."""
    if isinstance(function, Wrapper):
        return fixed_options(function.function) | function.options
    if isinstance(function, partial):
        return fixed_options(function.func) | function.keywords
    return {}
