"""A result as a paragraph to paste."""

import math
from typing import TYPE_CHECKING, TypedDict

from whichway.discrete.states import FIRST_CONDITION

if TYPE_CHECKING:
    from whichway.discrete.estimate import TransferEntropy
    from whichway.discrete.shifts import ShiftTest

CAVEAT = (
    "Transfer entropy measures prediction under these states, histories and lags; "
    "it does not by itself show causal influence."
)
_MOST_LISTED = 12


class Wording(TypedDict, total=False):
    source: str
    target: str
    states: str | None
    sampling_unit: str | None


def paragraph(
    estimate: "TransferEntropy",
    test: "ShiftTest | None",
    source: str = "the source",
    target: str = "the target",
    states: str | None = None,
    sampling_unit: str | None = None,
) -> str:
    """The states, the settings, the estimate, its support and any test."""
    data, pasts = estimate.transitions.states, estimate.transitions.pasts
    conditions = ["the condition" if name is None else str(name) for name in data.conditions]
    seen = [
        f"{name} took {_states(values.tolist())}"
        for name, values in zip([source, target, *conditions], data.values, strict=True)
    ]
    allowed = [
        f"{name} (history {past.history}, lag {past.lag})"
        for name, past in zip(conditions, pasts[FIRST_CONDITION:], strict=True)
    ]
    given = f", conditional on {_listed(allowed)}" if allowed else ""
    trials = f" in {len(data.ends):,} trials" if len(data.ends) > 1 else ""
    sentences = [
        f"We estimated the transfer entropy from {source} to {target} by counting discrete states, "
        f"with target history k = {estimate.target_history}, source history "
        f"l = {estimate.source_history} and source lag d = {estimate.source_lag}{given}.",
        f"States were defined as {(states or '[how the states were defined]').rstrip('.')}; "
        f"{_listed(seen)}.",
        f"The sampling unit was {sampling_unit or '[what one sample is]'}, with "
        f"{_some(data.codes.shape[1], 'sample')}{trials}.",
    ]
    if not estimate.n:
        return " ".join([*sentences, f"There is no estimate: {estimate.note}."])
    tested = _tested(test, " within each trial" if trials else "") if test else []
    return " ".join([*sentences, *_estimated(estimate), *tested, CAVEAT])


def _estimated(estimate: "TransferEntropy") -> list[str]:
    support = estimate.support
    dropped = f", after dropping {support.dropped:,} for missing samples" if support.dropped else ""
    note = f" ({estimate.note})" if estimate.note else ""
    return [
        f"The plug-in estimate was {estimate.bits:.4g} bits{note} from "
        f"{_some(estimate.n, 'transition')}{dropped}.",
        f"Distinct histories numbered {support.target_histories:,} for the target and "
        f"{support.joint_histories:,} jointly; each joint history occurred from "
        f"{support.min_support:,} to {support.max_support:,} times, and "
        f"{100 * support.singleton_fraction:.3g}% of them only once.",
    ]


def _tested(test: "ShiftTest", within: str) -> list[str]:
    shifts = sorted(test.shifts.tolist())
    rule = (
        f"The source was rolled forward{within} by {_some(len(shifts), 'circular shift')} "
        f"(in samples: {_spelled(shifts)})."
        + " Gaps stayed in place, so every shift counted the same transitions."
        * bool(test.observed.support.dropped)
    )
    if math.isnan(test.p):
        return [rule, f"There is no p-value: {test.note}."]
    return [
        rule,
        f"The surrogate mean was {test.null_mean:.4g} bits, the centred difference "
        f"{test.centred:.4g} bits, and the plus-one upper-tail p = {test.p:.3g}, at a resolution "
        f"of 1/{len(shifts) + 1}.",
    ]


def _spelled(numbers: list[int]) -> str:
    """Every one of some ascending numbers, with even runs as rules."""
    parts, start = [], 0
    while start < len(numbers):
        stop = start + 1
        step = numbers[stop] - numbers[start] if stop < len(numbers) else 0
        while stop < len(numbers) and numbers[stop] - numbers[stop - 1] == step:
            stop += 1
        if stop - start < 4:
            stop = start + 1
            parts.append(str(numbers[start]))
        else:
            parts.append(f"{numbers[start]} to {numbers[stop - 1]} in steps of {step}")
        start = stop
    return ", ".join(parts)


def _states(values: list[object]) -> str:
    shown = f" ({', '.join(map(str, values))})" if 0 < len(values) <= _MOST_LISTED else ""
    return _some(len(values), "state") + shown


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
