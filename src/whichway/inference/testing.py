"""A surrogate test for any index."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from whichway.core import checks
from whichway.core.montecarlo import Test, plus_one
from whichway.core.parallel import spread
from whichway.core.results import Direction
from whichway.core.series import SeriesLike, as_trials, is_trials
from whichway.inference import surrogates as schemes
from whichway.inference.directed import Directed

Scheme = Literal["shift", "block", "trials", "iaaft", "seasonal"]
Recipe = Callable[[Any, np.random.Generator], SeriesLike]

_BATCH, _BATCH_VALUES = 48, 2**23
_MOST_SURROGATES = 10**7
_UNLIKE = "your surrogates move the source's gaps, so p compares estimates from different rows"


@dataclass(frozen=True)
class Significance:
    """The tests of x → y and of y → x."""

    xy: Test
    yx: Test
    unit: str


def significance(
    index: Callable[..., Any],
    x: SeriesLike,
    y: SeriesLike,
    *,
    surrogates: int | Mapping[str, Sequence[SeriesLike]] = 199,
    method: Scheme | Recipe = "shift",
    min_shift: int | None = None,
    block: int | None = None,
    period: int | None = None,
    direction: Direction = "both",
    seed: int = 0,
    **options: Any,
) -> Significance:
    """Test `index(x, y, **options)` in each direction against surrogates of the source.

    A small p says that the source matters to the index. That is a direction only if the target's
    history is long enough and no trend or season is shared; `whichway.analyse` sees to both.

    Parameters
    ----------
    surrogates
        How many to make. Or your own, as `{"x": [...], "y": [...]}`: those of x test x → y.
    method
        "shift": circular shifts of at least `min_shift` steps. "block": a permutation of blocks of
        `block` steps. "trials": a permutation of the trials. "iaaft": random phases, with the same
        values and spectrum. "seasonal": a permutation of whole cycles of `period` steps. Or a
        function `(source, generator)` that returns one surrogate. Gaps stay where they are, so
        that every surrogate is measured on the rows of the estimate.
    seed
        Fixes the surrogates, and is passed to the index if it takes one.
    index
        Any function of `(x, y)` that returns a `Result` or `(xy, yx)`.
    min_shift, block, period
        In steps; see `method`.
    **options
        Passed to the index.
    x, y, direction
        As in `whichway.indices`.

    Returns
    -------
    Significance
        For `xy` and `yx`: `p`, and the `value` and its `null` in the units of the index.

    References
    ----------
    Theiler et al. (1992), Physica D.
    Schreiber and Schmitz (1996), Physical Review Letters.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.3)  # x drives y
    >>> ww.significance(ww.indices.te_ksg, x, y, m=2).xy.p
    0.005
    """
    checks.choice("direction", direction, ("both", "xy", "yx"))
    checks.whole("seed", seed, 0, 2**32 - 1)
    if not callable(method):
        checks.choice("method", method, ("shift", "block", "trials", "iaaft", "seasonal"))
    for name, value, owner in (
        ("min_shift", min_shift, "shift"),
        ("block", block, "block"),
        ("period", period, "seasonal"),
    ):
        if value is not None and method != owner:
            raise ValueError(f'{name} belongs to method="{owner}"')
    if not isinstance(surrogates, Mapping):
        checks.whole(
            'surrogates (a number, or {"x": [...], "y": [...]})', surrogates, 1, _MOST_SURROGATES
        )
    elif not surrogates or not set(surrogates) <= {"x", "y"}:
        raise ValueError('your own surrogates must be under the keys "x" and "y"')
    one_way = Directed(index)
    options |= one_way.accepted(seed=seed)
    trials = {"x": as_trials("x", x), "y": as_trials("y", y)}
    sources = "xy" if direction == "both" else direction[0]
    if isinstance(surrogates, Mapping):
        asked = {name: len(surrogates[name]) for name in sources if name in surrogates}
    else:
        asked = dict.fromkeys(sources, surrogates)

    def shaped(parts: schemes.Trials) -> Any:
        return parts if is_trials(x) else parts[0]

    # The sources of which a user's surrogate has left the index other rows.
    unlike = set[str]()

    def own(name: str, make: Callable[[int], Any]) -> Callable[[int], Any]:
        def gapped(i: int) -> Any:
            made = make(i)
            if parts := schemes.with_gaps(as_trials("a surrogate", made), trials[name]):
                return shaped(parts)
            unlike.add(name)
            return made

        return gapped if any(schemes.missing(part).any() for part in trials[name]) else make

    def maker(name: str) -> tuple[Callable[[int], Any], int]:
        source = trials[name]
        if isinstance(surrogates, Mapping):
            return own(name, surrogates[name].__getitem__), len(surrogates[name])
        if callable(method):
            recipe = method

            def cooked(i: int) -> Any:
                copy = shaped([part.copy() for part in source])
                return recipe(copy, np.random.default_rng([seed, i]))

            return own(name, cooked), surrogates
        count = surrogates
        if method == "shift":
            make, count = schemes.shifts(source, count, seed, min_shift)
        elif method == "block":
            make = schemes.blocks(source, seed, block)
        elif method == "seasonal":
            make = schemes.seasonal(source, seed, period)
        else:
            make = {"trials": schemes.trials, "iaaft": schemes.iaaft}[method](source, seed)
        return lambda i: shaped(make(i)), count

    def test(name: str, other: str) -> tuple[Test, str]:
        if name not in asked:
            return Test(np.nan, np.nan, np.empty(0), "not asked for"), ""
        target, (make, count) = shaped(trials[other]), maker(name)
        observed = one_way(shaped(trials[name]), target, **options)
        if np.isnan(observed.xy):
            # The index saw the source as its x.
            note = observed.note if name == "x" else _reversed_note(index, x, y, options)
            return Test(np.nan, np.nan, np.empty(0), note or "the index is NaN"), observed.unit
        # A user's surrogates may have any shape, so each is checked in a call of its own.
        alone = isinstance(surrogates, Mapping) or callable(method) or not one_way.abilities.batches
        size = 1 if alone else min(_BATCH, _BATCH_VALUES // sum(t.size for t in trials[name]) + 1)

        def batch(first: int) -> list[float]:
            numbers = range(first, min(first + size, count))
            return one_way.each([make(i) for i in numbers], target, **options)

        batches = spread(batch, range(0, count, size), rows=one_way.work(observed.n))
        null = np.array([value for values in batches for value in values], float)
        null = null[~np.isnan(null)]
        short = f"only {len(null)} distinct surrogates have a value" * (len(null) < asked[name])
        note = "; ".join(filter(None, (observed.note, short, _UNLIKE * (name in unlike))))
        p = plus_one(observed.xy, null) if len(null) else np.nan
        return Test(observed.xy, p, null, note), observed.unit

    total = sum(asked.values()) + len(asked)
    with one_way.metered(one_way.name, total, options.get("progress", True)):
        (xy, unit), (yx, other_unit) = test("x", "y"), test("y", "x")
    return Significance(xy, yx, unit or other_unit)


def _reversed_note(index: Callable[..., Any], x: Any, y: Any, options: dict[str, Any]) -> str:
    return str(getattr(index(*deepcopy((x, y)), **options), "note", ""))
