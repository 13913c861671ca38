"""What every index does first and last: check two series, and go through both directions."""

import math
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate, compress
from typing import Any, TypeAlias, TypeVar

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.embedding import Block, Lags, Rows
from whichway.core.parallel import spread
from whichway.core.results import Direction, Estimate, Result, Undefined, fields
from whichway.core.series import SeriesLike, Surrogates, as_channels, prepare

OneWay: TypeAlias = Callable[[range, range], Estimate]
Value = TypeVar("Value")


class Bivariate:
    """Checked and scaled copies of x, y and any conditioning series.

    They are all in `channels[channel, time]`; `x`, `y` and `condition` say which channels.
    """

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
        self._surrogates = x if isinstance(x, Surrogates) else None
        x = x.series[0] if isinstance(x, Surrogates) else x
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
        edges = list(accumulate((len(values) for values, _ in read.values()), initial=0))
        spans = dict(zip(read, map(range, edges, edges[1:]), strict=True))
        self.x, self.y, self.condition = spans["x"], spans["y"], spans.get("condition", range(0))
        self.channels = np.empty((edges[-1], self.length))

        self._scaling = standardise, jitter, self.seed
        self._known: dict[tuple[bool, Hashable], Any] = {}

        def fill(name: str) -> bool:
            return prepare(name, read[name][0], *self._scaling, self.values(spans[name]))

        self._flat = spread(fill, read, rows=self.length // 8)[:2]
        self._gaps = bool(self.length) and math.isnan(np.minimum.reduce(self.channels, None))

    def values(self, series: range) -> Array:
        """The channels of `x`, `y` or `condition`."""
        return self.channels[series.start : series.stop]

    def once(self, channel: int, key: Hashable, work: Callable[[], Value]) -> Value:
        """The value of `work`, which depends on that channel's series and on `key` alone."""
        key = channel in self.x, key
        found: Value = self._known[key] if key in self._known else work()
        self._known[key] = found
        return found

    def repeats(self, channel: int) -> bool:
        """Whether this channel will meet one surrogate of x after another."""
        return self._surrogates is not None and channel not in self.x

    def embed(self, *blocks: Block) -> Rows:
        """The complete rows of any blocks."""
        return Rows(self.channels, blocks, self.ends, self._gaps)

    def rows(self, lags: Lags, source: range, target: range) -> Rows:
        """The embedding for source → target."""
        return self.embed(*lags.blocks(source, target, self.condition))

    def both(self, work: Callable[[range, range], Value]) -> list[Value]:
        """`work(x, y)` and `work(y, x)`; one call serves for both if the series are the same."""
        x, y = self.values(self.x), self.values(self.y)
        # Comparing a few samples first settles nearly every case at no cost.
        if x[:, :16].tobytes() == y[:, :16].tobytes() and np.array_equal(x, y, equal_nan=True):
            return [work(self.x, self.y)] * 2
        ways = [(self.x, self.y), (self.y, self.x)]
        return spread(lambda way: work(*way), ways, rows=self.length)

    def estimates(self, estimate: OneWay) -> list[Estimate | None]:
        """Run `estimate(source, target)` for x → y and y → x; None for one not asked for."""

        def guarded(source: range, target: range) -> Estimate:
            return self._guard(lambda: [estimate(source, target)])[0]

        if self.direction == "both":
            return [*self.both(guarded)]
        if self.direction == "xy":
            return [guarded(self.x, self.y), None]
        return [None, guarded(self.y, self.x)]

    def result(self, estimate: OneWay, unit: str, kind: Callable[..., Any] = Result) -> Any:
        """The index whose value for one direction is `estimate(source, target)`.

        A `kind` other than `Result` has two more fields, for the estimates' details.
        """
        xy, yx = self._in_turn(lambda: self.estimates(estimate))
        details = [one and one.detail for one in (xy, yx) if kind is not Result]
        return kind(*fields(xy, yx, unit).values(), *details)

    def joint_result(self, estimate: Callable[[], list[Estimate]], unit: str) -> Result:
        """The index whose directions share their work, so that `estimate()` gives both."""
        xy, yx = self._in_turn(lambda: self._guard(estimate))
        asked = (None if self.direction == "yx" else xy), (None if self.direction == "xy" else yx)
        return Result(**fields(*asked, unit))

    def for_each_x(self, rows: Rows, block: int) -> Array:
        """A block of x's columns for all the `Surrogates`, or else for x: `[x, column, row]`."""
        if not self._surrogates:
            return rows.block(block)[None]
        prepared = np.empty((len(self._surrogates.series), len(self.x), self.length))
        for x, out in zip(self._surrogates.series, prepared, strict=True):
            self._prepare(x, out)
        channels, offsets = rows.taps[rows.blocks[block]].T
        return np.asarray(
            prepared[:, channels[:, None], offsets[:, None] + rows.samples - rows.back]
        )

    def _prepare(self, x: SeriesLike, out: Array) -> None:
        prepare("x", as_channels("x", x)[0], *self._scaling, out)

    def _in_turn(self, estimate: Callable[[], Sequence[Any]]) -> Sequence[Any]:
        """Estimate once, or for each of the `Surrogates` in turn."""
        found = estimate()
        if self._surrogates:
            self._surrogates.values.append(found[0].value)
            for x in self._surrogates.series[1:]:
                self._prepare(x, self.values(self.x))
                self._known = {key: value for key, value in self._known.items() if not key[0]}
                self._surrogates.values.append(estimate()[0].value)
        return found

    def _guard(self, estimate: Callable[[], list[Estimate]]) -> list[Estimate]:
        try:
            if flat := list(compress("xy", self._flat)):
                verb = "is" if len(flat) == 1 else "are"
                raise Undefined(f"{' and '.join(flat)} {verb} constant or all missing", 0)
            return estimate()
        except Undefined as undefined:
            return [undefined.estimate] * 2
