"""The histories and lags that the analyst declares."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from whichway.core import checks
from whichway.discrete.states import States

PerCondition: TypeAlias = int | Mapping[Any, int] | None
"""One number for every condition, or one for each by name."""

SETTINGS = ("target_history", "source_history", "source_lag")


class Past(NamedTuple):
    """`history` successive samples, the latest of them `lag` before the predicted one."""

    history: int
    lag: int

    @property
    def steps(self) -> range:
        """How far back each sample lies, the latest first."""
        return range(self.lag, self.lag + self.history)


def pasts(
    states: States, settings: Sequence[int], given: tuple[PerCondition, PerCondition]
) -> list[Past]:
    """Check k, l and d, and the conditions' history and lag. Returns each series' past."""
    own, history, lag = map(checks.whole, SETTINGS, settings)
    histories = _each("condition_history", given[0], states)
    lags = _each("condition_lag", given[1], states)
    return [Past(history, lag), Past(own, 1), *map(Past, histories, lags)]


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


def declared_shifts(states: States, shifts: Iterable[int]) -> list[int]:
    return declared("shifts", shifts, most=max(int(states.lengths.max()) - 1, 1))
