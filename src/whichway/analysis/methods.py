"""From the `methods` of an analysis, which may be ids or anyone's functions, to indices by name."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from whichway.core import checks
from whichway.core.callables import name_of
from whichway.indices import INDICES
from whichway.inference.directed import Directed
from whichway.plugins.entries import check_name
from whichway.plugins.wrappers import IndexPlugin

_One: TypeAlias = str | Callable[..., Any]
Methods: TypeAlias = _One | Mapping[str, _One] | Iterable[_One | Mapping[str, _One]]


def chosen(methods: Methods) -> dict[str, Directed]:
    """Each index once. A plain function is imported and checked before any work is done."""
    given: dict[str, _One] = {}
    for name, source in _named(methods):
        if given.setdefault(name, source) != source:
            raise ValueError(f"two methods are called {name!r}; pass them as {{name: function}}")
    return {name: Directed(_index(name, source)) for name, source in given.items()}


def _named(methods: Any) -> Iterator[tuple[str, _One]]:
    if isinstance(methods, Mapping):
        for name, source in methods.items():
            own, function = _one(source)
            if name != own:
                check_name(name)
            yield name, function
    elif isinstance(methods, Iterable) and not (isinstance(methods, str) or callable(methods)):
        for one in methods:
            yield from _named(one)
    else:
        yield _one(methods)


def _one(method: Any) -> tuple[str, _One]:
    if callable(method):
        return name_of(method), method
    if isinstance(method, str) and ":" in method:
        return method.rpartition(":")[2].rpartition(".")[2], method
    checks.choice("methods, unless a function or module:function,", method, INDICES)
    return method, INDICES[method]


def _index(name: str, source: _One) -> Callable[..., Any]:
    if source is INDICES.get(name):
        return INDICES[name]
    plugin = source if isinstance(source, IndexPlugin) else IndexPlugin(name, source)
    plugin.check({}, complete=False)
    index = Directed(plugin)
    if name in INDICES and index.built_in != name:
        raise ValueError(f"the name {name!r} is built in; pass yours as {{name: function}}")
    plugin.check(index.accepted(delay=1, seed=0, direction="xy"))
    return plugin
