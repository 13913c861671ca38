"""Delays, effects and verdicts in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from whichway.analysis.conclusions import Row

_UNITS = {
    (False, False): "per unit",
    (True, True): "% per %",
    (True, False): "per log unit",
    (False, True): "log units per unit",
}
_FORMS = {
    "linear": "{source} acts on {target}.",
    "curved": "{target} depends on {source} along a curve that turns.",
    "interaction": "What {source} does to {target} depends on another value.",
    "distribution": "{source} changes the spread or the shape of {target}, more than its mean.",
}


def duration(rows: int, step: str) -> str:
    """So many rows in the data's own units, such as "3 days". `step` is that of a `Recording`."""
    size, _, unit = step.partition(" ")
    if not unit:
        return f"{rows:,} step{'s' * (rows != 1)}"
    amount = rows * float(size.replace(",", ""))
    return f"{amount:,.6g} {unit.removesuffix('s')}{'s' * (amount != 1)}"


def delay(rows: int, step: str) -> str:
    """A delay in rows, with the time that it stands for if that is known."""
    if " " not in step:
        return str(rows)
    return duration(rows, step) if step.startswith("1 ") else f"{rows} = {duration(rows, step)}"


def tried(delays: Sequence[int], stride: int, step: str) -> str:
    first, last = (duration(one * stride, step) for one in (delays[0], delays[-1]))
    if len(delays) == 1:
        return f"A delay of {last} was tried."
    return f"Delays from {first} to {last} were tried."


def effect_unit(source_logged: bool, target_logged: bool) -> str:
    return _UNITS[source_logged, target_logged]


def probability(p: float) -> str:
    return f"p = {p:.2g}" if p >= 1e-4 else "p < 0.0001"


def together(row: "Row") -> str:
    return f"move together within one step (partial correlation {row.partial_correlation:.2f})"


def effect(row: "Row") -> str:
    """A sentence on what a link does."""
    if not row.sign:
        return _FORMS[row.form].format(source=row.source, target=row.target) if row.form else ""
    value, *ends = (row.sign * one for one in (row.effect, row.low, row.high))
    verb, average = "raises" if row.sign > 0 else "lowers", " on average" * (row.form != "linear")
    return (
        f"{row.source} {verb} {row.target} by {value:.3g} {row.effect_unit}{average} "
        f"(95% interval {min(ends):.3g} to {max(ends):.3g})."
    ).replace(" % per", "% per")


def linked(rows: Sequence["Row"], step: str) -> str:
    """The verdict on a pair with a link, from its two rows."""
    found = [row for row in rows if row.link]
    text = " and ".join(
        f"{row.source} → {row.target} ("
        + f"delay {delay(row.delay, step)}, " * bool(row.delay)
        + probability(row.p_adjusted)
        + f"; {row.note}" * bool(row.note)
        + ")"
        for row in found
    )
    if len(found) == 2:
        text = f"Both ways: {text}."
    else:
        (other,) = (row for row in rows if not row.link)
        reverse = "no evidence for the reverse"
        if np.isnan(other.p):
            reverse = f"the reverse could not be tested ({other.note})"
        elif other.note:
            reverse = f"as for the reverse, {other.note}"
        text = f"One way: {text}; {reverse}."
    return " ".join([text, *filter(None, map(effect, found))])
