"""The histories and lags that the analyst declares."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from whichway import checks
from whichway.discrete.states import States

PerCondition: TypeAlias = int | Mapping[Any, int] | None
"""One number for every condition, or one for each by name."""


class Past(NamedTuple):
    """`history` successive samples, the latest of them `lag` before the predicted one."""

    history: int
    lag: int

    @property
    def steps(self) -> range:
        """How far back each sample lies, the latest first."""
        return range(self.lag, self.lag + self.history)


def pasts(
    states: States,
    target_history: int,
    source_history: int,
    source_lag: int,
    condition_history: PerCondition,
    condition_lag: PerCondition,
) -> list[Past]:
    """Check the settings, and return the past of each series in `states`."""
    histories = _each("condition_history", condition_history, states)
    lags = _each("condition_lag", condition_lag, states)
    return [
        Past(
            checks.whole("source_history", source_history), checks.whole("source_lag", source_lag)
        ),
        Past(checks.whole("target_history", target_history), 1),
        *map(Past, histories, lags),
    ]


def _each(option: str, value: PerCondition, states: States) -> list[int]:
    names = states.conditions
    if (value is None) == bool(names):
        fault = "is required with a condition" if names else "was given without a condition"
        raise ValueError(f"{option} {fault}")
    if not isinstance(value, Mapping):
        return [checks.whole(option, value) for _ in names]
    if set(value) != set(names):
        raise ValueError(f"{option} names {list(value)}, but the conditions are {names}")
    return [checks.whole(f"{option}[{name!r}]", value[name]) for name in names]


def declared(option: str, values: Iterable[int], most: float = float("inf")) -> list[int]:
    """Check a set of distinct positive whole numbers, and keep their order."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise ValueError(f"{option} must list whole numbers, as [1, 2] does, not be {values!r}")
    found: dict[int, None] = {}
    for value in values:
        number = checks.whole(f"each of {option}", value, most=most)
        if number in found:
            raise ValueError(f"{option} must be distinct, but {number} is repeated")
        found[number] = None
    if not found:
        raise ValueError(f"{option} is empty")
    return list(found)
