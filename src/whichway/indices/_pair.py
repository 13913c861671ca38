"""What every index does first and last: check two series, and go through both directions."""

from collections.abc import Callable
from typing import Literal, TypeAlias, TypeVar

import numpy as np

from whichway import checks
from whichway.embedding import Lags, Rows, embed
from whichway.indices._result import Estimate, Result, Undefined, fields
from whichway.kernels.lanes import Array
from whichway.parallel import spread
from whichway.series import SeriesLike, as_channels, prepare

Direction: TypeAlias = Literal["both", "xy", "yx"]
Estimator: TypeAlias = Callable[[Array, Array], Estimate]
Value = TypeVar("Value")


class Pair:
    """Checked and scaled copies of x, y and any conditioning series, as channels by time."""

    def __init__(
        self,
        x: SeriesLike,
        y: SeriesLike,
        standardise: bool,
        seed: int,
        direction: Direction,
        *,
        jitter: float = 0.0,
        condition: SeriesLike | None = None,
        vectors: bool = False,
    ) -> None:
        checks.choice("direction", direction, ("both", "xy", "yx"))
        self.direction = direction
        self.seed = checks.whole("seed", seed, 0, 2**32 - 1)
        jitter = checks.real("jitter", jitter, zero=True)
        given = {"x": x, "y": y} | ({} if condition is None else {"condition": condition})
        read = {name: as_channels(name, data) for name, data in given.items()}
        lengths = read["x"][1]
        for name, (values, others) in read.items():
            if others != lengths:
                sizes = [" + ".join(map(str, parts)) for parts in (lengths, others)]
                raise ValueError(f"x and {name} differ in length: {sizes[0]} and {sizes[1]}")
            if len(values) > 1 and not vectors and name != "condition":
                raise ValueError(f"{name} has {len(values)} channels, and this index takes one")
        self.ends = np.array(lengths).cumsum()
        self.length = sum(lengths)
        series = spread(
            lambda name: prepare(name, read[name][0], standardise, jitter, self.seed),
            read,
            rows=self.length // 8,
        )
        self.x, self.y = series[0].values, series[1].values
        self.condition = None if condition is None else series[2].values
        self._flat = [one.name for one in series[:2] if one.flat]

    def rows(self, lags: Lags, source: Array, target: Array) -> Rows:
        """The embedding for source → target."""
        return embed(lags.blocks(source, target, self.condition), self.ends)

    def both(self, work: Callable[[Array, Array], Value]) -> list[Value]:
        """`work(x, y)` and `work(y, x)`; one call serves for both if the series are the same."""
        # Comparing a few samples first settles nearly every case at no cost.
        starts = (values[:, :16].tobytes() for values in (self.x, self.y))
        if len(set(starts)) == 1 and np.array_equal(self.x, self.y, equal_nan=True):
            return [work(self.x, self.y)] * 2
        return spread(
            lambda way: work(*way), [(self.x, self.y), (self.y, self.x)], rows=self.length
        )

    def estimates(self, estimate: Estimator) -> list[Estimate | None]:
        """Run `estimate(source, target)` for x → y and y → x; None for one not asked for."""

        def guarded(source: Array, target: Array) -> Estimate:
            return self._guard(lambda: [estimate(source, target)])[0]

        if self.direction == "both":
            return [*self.both(guarded)]
        if self.direction == "xy":
            return [guarded(self.x, self.y), None]
        return [None, guarded(self.y, self.x)]

    def result(self, estimate: Estimator, unit: str) -> Result:
        """The index whose value for one direction is `estimate(source, target)`."""
        xy, yx = self.estimates(estimate)
        return Result(**fields(xy, yx, unit))

    def joint_result(self, estimate: Callable[[], list[Estimate]], unit: str) -> Result:
        """The index whose directions share their work, so that `estimate()` gives both."""
        xy, yx = self._guard(estimate)
        asked = (None if self.direction == "yx" else xy), (None if self.direction == "xy" else yx)
        return Result(**fields(*asked, unit))

    def _guard(self, estimate: Callable[[], list[Estimate]]) -> list[Estimate]:
        try:
            if self._flat:
                verb = "is" if len(self._flat) == 1 else "are"
                raise Undefined(f"{' and '.join(self._flat)} {verb} constant or all missing", 0)
            return estimate()
        except Undefined as undefined:
            return [undefined.estimate] * 2
