"""The choices of an analysis. None means that the data decide."""

from dataclasses import dataclass

from whichway.core import checks
from whichway.inference.pvalues import CORRECTIONS

REGRESSION = "granger"
"""The id that stands for the regression test, which is Granger causality."""
RECOMMENDED = ("te_ksg", REGRESSION)


@dataclass(frozen=True)
class Settings:
    """The checked keywords of `whichway.analyse`, which describes them."""

    alpha: float
    surrogates: int
    delay: int | None
    max_delay: int | None
    history: int | None
    source_history: int | None
    theiler: int | None
    trend: int | None
    season: float | None
    shifts: int | None
    logarithm: bool | None
    difference: bool | None
    nonlinear: bool | None
    stride: int | None
    seed: int
    control: str
    pairwise: bool
    reach: int = 0
    """The longest delay that was set for an index itself."""

    def __post_init__(self) -> None:
        if not checks.real("alpha", self.alpha) < 1:
            raise ValueError(f"alpha must be below 1, not {self.alpha}")
        checks.choice("control", self.control, CORRECTIONS)
        checks.flag("pairwise", self.pairwise)
        checks.whole("surrogates", self.surrogates, 49, 10**6)
        checks.whole("seed", self.seed, 0, 2**32 - 1)
        for name, (least, most) in {
            "delay": (1, 10**6),
            "max_delay": (1, 1000),
            "history": (1, 200),
            "source_history": (1, 200),
            "theiler": (0, 10**6),
            "trend": (0, 20),
            "shifts": (0, 1000),
            "stride": (1, 10**6),
        }.items():
            if getattr(self, name) is not None:
                checks.whole(name, getattr(self, name), least, most)
        for name in ("logarithm", "difference", "nonlinear"):
            if getattr(self, name) is not None:
                checks.flag(name, getattr(self, name))
        if self.season is not None and 0 < checks.real("season", self.season, zero=True) < 2:
            raise ValueError(f"season must be 0 or at least 2 steps, not {self.season}")
        if self.delay is not None and self.max_delay is not None:
            raise ValueError("give delay or max_delay, not both")
        step = self.stride or 1
        if self.delay and self.delay % step:
            raise ValueError(f"delay must be a multiple of stride, {step}, not {self.delay}")
        for name in ("max_delay", "season"):
            if 0 < (getattr(self, name) or 0) < step * (1 + (name == "season")):
                raise ValueError(
                    f"{name} is {getattr(self, name):g}, too short for a stride of {step}"
                )
