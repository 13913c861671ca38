"""What an index returns."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

Direction: TypeAlias = Literal["both", "xy", "yx"]


@dataclass(frozen=True)
class Result:
    """An index in both directions.

    Attributes
    ----------
    xy, yx
        Evidence that x drives y, and that y drives x. NaN where undefined or not asked for.
    n
        Complete rows used. If the directions differ in that, the fewer.
    unit
        The unit of `xy` and `yx`.
    note
        Why a value is NaN, or is not to be trusted; empty otherwise.
    """

    xy: float
    yx: float
    n: int
    unit: str
    note: str = ""

    @property
    def net(self) -> float:
        """The directed index, `xy - yx`."""
        return self.xy - self.yx


class Estimate(NamedTuple):
    """An index in one direction, with whatever else the index wants to report."""

    value: float
    n: int
    note: str = ""
    detail: Any = None


class Undefined(Exception):
    """Raised inside an index when the data, though valid, do not define it."""

    def __init__(self, reason: str, n: int) -> None:
        super().__init__(reason)
        self.estimate = Estimate(float("nan"), n, reason)


def need_rows(n: int, least: int) -> None:
    """Give up on fewer than `least` rows."""
    if n < least:
        raise Undefined(f"too few complete rows: at least {least} are needed", n)


def fields(xy: Estimate | None, yx: Estimate | None, unit: str) -> dict[str, Any]:
    """The fields of a `Result`, from the directions that were asked for."""
    asked = {label: one for label, one in (("x → y", xy), ("y → x", yx)) if one is not None}
    notes = {label: one.note for label, one in asked.items() if one.note}
    if len(notes) == len(asked) and len(set(notes.values())) == 1:
        note = next(iter(notes.values()))
    else:
        note = "; ".join(f"{label}: {text}" for label, text in notes.items())
    xy_value, yx_value = (float("nan") if one is None else float(one.value) for one in (xy, yx))
    n = min(one.n for one in asked.values())
    return {"xy": xy_value, "yx": yx_value, "n": n, "unit": unit, "note": note}
