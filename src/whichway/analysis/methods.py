"""From the `methods` of an analysis, which may be ids or anyone's functions, to indices by name."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from whichway.analysis.settings import RECOMMENDED, REGRESSION, Settings
from whichway.core import checks
from whichway.core.callables import name_of
from whichway.indices import INDICES
from whichway.inference.directed import Directed
from whichway.plugins.entries import check_name
from whichway.plugins.wrappers import IndexPlugin

_One: TypeAlias = str | Callable[..., Any]
Methods: TypeAlias = _One | Mapping[str, _One] | Iterable[_One | Mapping[str, _One]]


# Beside the regression, other methods share this much of the error rate. It finds most links, and
# with its exact tail it needs far less evidence for them.
_OTHERS_SHARE = 0.05


@dataclass(frozen=True)
class LinkTest:
    """A way to test a link, and its share of the error rate. `index` is None for the regression.

    `options` are what an index is given. `beside_regression` marks KSG in its default role.
    """

    index: Directed | None
    options: dict[str, Any]
    share: float
    beside_regression: bool

    @property
    def decides(self) -> bool:
        return self.index is None or self.index.abilities.directional


def chosen(methods: Methods | None, settings: Settings) -> dict[str, LinkTest]:
    """Each index once. A plain function is imported and checked before any work is done."""
    default = [
        name for name in RECOMMENDED if name == REGRESSION or settings.nonlinear is not False
    ]
    given: dict[str, _One] = {}
    for name, source in _named(default if methods is None else methods):
        if given.setdefault(name, source) != source:
            raise ValueError(f"two methods are called {name!r}; pass them as {{name: function}}")
    if not given:
        raise ValueError("methods must name at least one index")
    indices = {
        name: None
        if source is INDICES[REGRESSION]
        else _checked(name, Directed(_index(name, source)), settings)
        for name, source in given.items()
    }
    regressed = None in indices.values()
    others = sum(index is not None and index.abilities.directional for index in indices.values())
    theirs = _OTHERS_SHARE if regressed else 1.0
    options = {
        name: value
        for name in ("seed", "source_history", "theiler")
        if (value := getattr(settings, name)) is not None
    }
    embedding = {"m": settings.history} if settings.history else {}
    return {
        name: LinkTest(
            index,
            options | (embedding if index and not index.abilities.directional else {}),
            1 - theirs * bool(others) if index is None else theirs / max(others, 1),
            regressed and any(given[name] is INDICES[one] for one in RECOMMENDED),
        )
        for name, index in indices.items()
    }


def _checked(name: str, index: Directed, settings: Settings) -> Directed:
    """Refuse options that were set for an index and that an analysis cannot obey."""
    if index.built_in and "condition" in index.fixed:
        raise ValueError(f"{name} cannot have its own condition; give it to analyse as a column")
    if index.fixed.get("direction", "xy") != "xy":
        raise ValueError(f"{name} cannot have a direction; use forbid to leave links out")
    if (delay := index.fixed.get("delay")) is not None and index.abilities.directional:
        checks.whole(f"the delay of {name}", delay)
        if settings.stride not in (None, 1) or not (settings.delay or delay) == delay <= (
            settings.max_delay or delay
        ):
            raise ValueError(f"{name} has delay={delay}, at odds with delay, max_delay or stride")
    return index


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
