"""A plain function, made to behave as a built-in index, system or perturbation does."""

import inspect
import math
import operator
import os
import reprlib
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from inspect import Parameter
from typing import Any

import numpy as np

from whichway.core.arrays import Array, Pair
from whichway.core.callables import Wrapper
from whichway.core.results import Result
from whichway.plugins import FAILED, PluginError, PluginFailure
from whichway.plugins.answers import as_pair, as_result
from whichway.plugins.loading import described, load
from whichway.systems.orbit import DivergenceError


class Plugin(Wrapper):
    """A function, or its `module:function`, with a name and options.

    It is imported when first needed, so the jobs of other indices never run its module.
    """

    positional: tuple[str, ...] = ("x", "y")

    def __init__(
        self, name: str, source: str | Callable[..., Any], options: Mapping[str, Any] | None = None
    ) -> None:
        self.__name__ = name
        self.source = source
        self.options = dict(options or {})
        self.folder = os.getcwd()

    @cached_property
    def function(self) -> Callable[..., Any]:  # type: ignore[override]
        return load(self.source, self.folder) if isinstance(self.source, str) else self.source

    @property
    def __signature__(self) -> inspect.Signature:
        """The positional arguments and then every keyword, with `options` as their defaults."""
        leading = [Parameter(name, Parameter.POSITIONAL_ONLY) for name in self.positional]
        own = self._own_signature()
        taken = own.bind_partial(*self.positional).arguments
        rest = [
            one if one.kind is one.VAR_KEYWORD else self._keyword(one)
            for name, one in own.parameters.items()
            if name not in (*taken, *self.positional) and one.kind is not one.VAR_POSITIONAL
        ]
        return inspect.Signature(leading + rest)

    def check(self, options: dict[str, Any], *, complete: bool = True) -> None:
        """Refuse options that the function does not take and, if `complete`, any that it lacks."""
        own = self._own_signature()
        try:
            (own.bind if complete else own.bind_partial)(*self.positional, **self.options | options)
        except TypeError as error:
            call = ", ".join([*self.positional, *(f"{key}=…" for key in self.options | options)])
            raise PluginError(f"{self.__name__} cannot be called with ({call}): {error}") from None

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "function"}

    def _own_signature(self) -> inspect.Signature:
        function = self.function
        try:
            return inspect.signature(function)
        except (TypeError, ValueError):
            # Compiled functions may not say what they take.
            return inspect.signature(lambda *arguments, **options: None)

    def _keyword(self, parameter: Parameter) -> Parameter:
        default = self.options.get(parameter.name, parameter.default)
        return parameter.replace(kind=Parameter.KEYWORD_ONLY, default=default)

    def _call(self, /, *arguments: Any, **options: Any) -> Any:
        function = self.function
        # Copies, so that it may change what it is given.
        arguments, options = deepcopy((arguments, self.options | options))
        try:
            return function(*arguments, **options)
        except (Exception, SystemExit) as error:
            if isinstance(error, DivergenceError) and isinstance(self, SystemPlugin):
                raise
            raise PluginFailure(f"{FAILED}{self.__name__}: {described(error)}") from error


class IndexPlugin(Plugin):
    def __call__(self, x: Any, y: Any, /, **options: Any) -> Result:
        result = as_result(self._call(x, y, **options), self.__name__, len(y))
        infinite: dict[str, Any] = {
            way: math.nan for way in ("xy", "yx") if math.isinf(getattr(result, way))
        }
        return replace(result, **infinite, note="the index is infinite") if infinite else result


class SystemPlugin(Plugin):
    positional = ("T",)

    def __call__(self, T: int, /, **options: Any) -> Pair:
        pair = as_pair(self._call(T, **options), self.__name__, T)
        if np.isinf(pair).any():
            raise DivergenceError(f"the orbit of {self.__name__} diverges")
        return pair[0], pair[1]


class PerturbationPlugin(Plugin):
    def __call__(self, x: Any, y: Any, /, **options: Any) -> Pair:
        pair = as_pair(self._call(x, y, **options), self.__name__, len(x))
        if np.isinf(pair).any():
            raise PluginFailure(f"{FAILED}{self.__name__}: it returned infinite values")
        return pair[0], pair[1]


class NetworkPlugin(Plugin):
    """From time by series to links by column. A series' links to itself are dropped."""

    positional = ("series",)

    def __call__(self, series: Array, /, **options: Any) -> set[tuple[int, int]]:
        answer, columns = self._call(series, **options), range(series.shape[1])
        try:
            links = {(operator.index(source), operator.index(target)) for source, target in answer}
            if all(end in columns for link in links for end in link):
                return {link for link in links if link[0] != link[1]}
        except (TypeError, ValueError):
            pass
        raise PluginError(
            f"{self.__name__} must return a set of (source, target), each a column from 0 to "
            f"{columns[-1]}, not {reprlib.repr(answer)}"
        )
