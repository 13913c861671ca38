"""Calling any index for one direction at a time."""

import inspect
from collections.abc import Callable
from typing import Any

from whichway.indices import Result


class Directed:
    """An index as a function of (source, target). It may return a `Result` or `(xy, yx)`."""

    def __init__(self, index: Callable[..., Any]) -> None:
        self._index = index
        self.options = set(inspect.signature(index).parameters)

    def accepted(self, **options: Any) -> dict[str, Any]:
        """Those of `options` that the index names in its signature."""
        return {name: value for name, value in options.items() if name in self.options}

    def __call__(self, source: Any, target: Any, **options: Any) -> Result:
        found = self._index(source, target, **self.accepted(direction="xy"), **options)
        if hasattr(found, "xy"):
            return found
        xy, yx = found
        return Result(float(xy), float(yx), len(target), "")
