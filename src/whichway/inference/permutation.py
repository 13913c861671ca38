"""Any index as a conditional test, against surrogates that keep the clock and the conditions.

The index is given the target's innovations, and the part of the source that the conditions do not
explain. What the regression missed of both could still tie the two, so there are two kinds of
surrogate and the larger p counts. Circular shifts keep each series' memory. Permutations among rows
with like conditions (Runge 2018) keep each one's tie to the conditions and the clock.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from whichway.core.arrays import Array
from whichway.core.parallel import spread
from whichway.core.results import Result
from whichway.inference.conditional import Evidence, Question
from whichway.inference.dictionary import delay_shares
from whichway.inference.directed import Directed
from whichway.inference.innovations import NullRows
from whichway.inference.leastsquares import orthonormal, residual
from whichway.inference.nodes import Node, ranks
from whichway.inference.pvalues import SMALLEST_P, extrapolated
from whichway.inference.surrogates import memory

ROWS_FOR_NONLINEAR = 40
TOO_SHORT = f"too short for the nonlinear indices, which need {ROWS_FOR_NONLINEAR} complete rows"
_BRIEF = "few surrogates were drawn, since the regression had shown the link"
UNDIRECTED = "shows coupling, but not its direction"
# Surrogates come in doubling batches. The first can dismiss a link, but only more can claim one.
_FIRST_BATCH, _ENOUGH_FOR_A_CLAIM = 12, 48
# A call on many sources shares its work on the target. Longer records gain more from threads.
_BATCH, _ROWS_FOR_ONE_THREAD, _ROWS_TO_RUN_AHEAD = 96, 2000, 8000
# A stratum is as small as leaves its rows many orders.
_STRATUM_ROWS = 8
# The embedding for cross mapping follows the target's history, within what neighbours can resolve.
_DIMENSIONS = 2, 4

_Surrogate = Callable[[np.random.Generator], Array]


@dataclass
class IndexTest:
    """A `ConditionalTest` for the questions about one target.

    Attributes
    ----------
    options
        What the index is given, if it names them and they have not been set for it.
    hopeless, clear
        Surrogates stop once the corrected p is above the one or below the other.
    most_rows
        Only so many of the latest rows are used, if it is given.
    state_scale
        How finely an index that takes a condition resolves the target's fitted mean, beside the
        source and the innovations.
    batched
        Whether the index takes many sources of a short record in one call. It must be built in.
    """

    index: Directed
    options: dict[str, Any]
    surrogates: int
    hopeless: float
    clear: float
    most_rows: int | None = None
    state_scale: float = 1.0
    batched: bool = False
    _ahead: dict[int, tuple[Any, list[Result]]] = field(default_factory=dict, init=False)
    _rows: NullRows | None = field(default=None, init=False)
    _last_null: Array | None = field(default=None, init=False)

    def run_ahead(self, asked: Sequence[tuple[Question, Sequence[int]]]) -> None:
        """Run a `batched` index at once on these delays of questions that have one null model."""
        rows = self._rows_of(asked[0][0])
        short = ROWS_FOR_NONLINEAR <= len(rows.rows) <= _ROWS_TO_RUN_AHEAD
        if not (self.batched and short) or sum(len(delays) for _, delays in asked) < _FIRST_BATCH:
            return
        made = [rows.sources([Node(one.probe, d) for d in delays]) for one, delays in asked]
        sources = [source for own, _, _ in made for source in own]
        values, usual = iter(self._each(sources, 1, rows)), self._run(sources[0], 1, rows)
        for (question, _), own in zip(asked, made, strict=True):
            results = [replace(usual, xy=next(values)) for _ in own[0]]
            # A batch does not say why a value is undefined, or see that a source is constant.
            if not usual.note and np.ptp(own[0], axis=1).all():
                self._ahead[question.source] = own, results

    def __call__(
        self, question: Question, delays: Sequence[int] | None = None, known: bool = False
    ) -> Evidence:
        """Try `delays`, or else all. For a link that is `known` already, a few shifts will do."""
        rows = self._rows_of(question)
        if len(rows.rows) < ROWS_FOR_NONLINEAR:
            return Evidence(note=TOO_SHORT)
        if not self.index.abilities.directional:
            return self._coupling(question)
        tried = np.array(question.delays if delays is None else delays)
        work = self.index.work(len(rows.rows))
        if question.source in self._ahead:
            (sources, means, sizes), results = self._ahead.pop(question.source)
        else:
            sources, means, sizes = rows.sources([Node(question.probe, delay) for delay in tried])
            results = spread(
                lambda k: self._run(sources[k], tried[k], rows), range(len(tried)), rows=work
            )
        values, shares = np.array([result.xy for result in results]), delay_shares(len(tried))
        if np.isnan(values).all():
            why = results[0].note.replace("x is", "the source is").replace("y is", "the target is")
            return Evidence(note=why or "the index is NaN")
        best = int(np.nanargmax(values))

        def corrected(null: Array) -> Array:
            return np.nan_to_num(extrapolated(values, null) / shares, nan=np.inf)

        def null_of(make: _Surrogate) -> Array:
            def estimate(surrogates: list[Array]) -> list[float]:
                return self._each(surrogates, tried[best], rows)

            together = _BATCH if self.batched and len(rows.rows) <= _ROWS_FOR_ONE_THREAD else 1
            return self._null(
                estimate, make, lambda null: corrected(null).min(), work, known, together
            )

        # Nulls differ little between the sources of a target, so the last one can dismiss a link.
        null = self._last_null
        if null is None or (p := corrected(null)).min() < self.hopeless:
            self._last_null = null = null_of(_shifts(sources[best], tried.max()))
            if len(null) < _FIRST_BATCH / 2:
                self._last_null = None
                return Evidence(note="the index is undefined on most surrogates")
            p = corrected(null)
        if p.min() < self.hopeless and not known:
            local = null_of(
                _local_permutations(sources[best], means[best], sizes[best], rows.fitted)
            )
            if len(local) >= _FIRST_BATCH / 2 and corrected(local).min() > p.min():
                null, p = local, corrected(local)
        best = best if p.min() < self.hopeless else int(p.argmin())
        result, least = results[best], float(np.clip(p.min(), SMALLEST_P, 1))
        found = Evidence(least, int(tried[best]), result.xy, result.unit, result.n, tried, values)
        return found._replace(null=null, note=result.note or _BRIEF * known, options=self.given())

    def given(self, **others: Any) -> dict[str, Any]:
        """The options that the index is called with, beside those that were set for it."""
        fixed = self.index.fixed
        options = self.index.accepted(**self.options, **others)
        # A history that was set as `m` holds for both series.
        histories = {"source_history", "target_history"} if "m" in fixed else set()
        return {name: value for name, value in options.items() if name not in {*fixed, *histories}}

    def _rows_of(self, question: Question) -> NullRows:
        model, target = question.conditions, question.parents.target
        if self._rows is None or self._rows.model is not model:
            self._rows = NullRows(model, target, self.most_rows, self.options["seed"])
        return self._rows

    def _run(self, source: Array, delay: int, rows: NullRows) -> Result:
        source, innovations, options = self._arguments(source, delay, rows)
        return self.index(source, innovations, **options)

    def _each(self, sources: list[Array], delay: int, rows: NullRows) -> list[float]:
        if len(sources) == 1:
            return [self._run(sources[0], delay, rows).xy]
        calls = [self._arguments(source, delay, rows) for source in sources]
        return self.index.each([call[0] for call in calls], calls[0][1], **calls[0][2])

    def _arguments(
        self, source: Array, delay: int, rows: NullRows
    ) -> tuple[Array, Array, dict[str, Any]]:
        """Entry i of `source` belongs with innovation i, so it moves back by the index's delay."""
        index, options = self.index, self._options
        lag = index.fixed.get("delay", 1)
        if not index.built_in and "delay" in self.given(delay=delay):
            options = options | {"delay": (lag := int(delay))}
        innovations, state = rows.innovations, rows.state
        if index.built_in and "order" in {*index.options, *index.fixed}:
            # A pattern holds earlier innovations too, and a driven source knows those. In a random
            # order, a row's neighbours are strangers to it.
            order = np.random.default_rng(self.options["seed"]).permutation(len(source))
            source, innovations, state = source[order], innovations[order], state[order]
        if "condition" in options:
            options = options | {"condition": self.state_scale * _rolled(state, -1)}
            if self.state_scale != 1:
                source = source / (source.std() or 1)
        return _rolled(source, -lag), innovations, options

    @cached_property
    def _options(self) -> dict[str, Any]:
        """The options of every run. One that is to have a condition has a place for it."""
        state = self.given(condition=None, target_history=0, condition_history=1)
        if not (self.index.built_in and {"condition", "target_history"} <= state.keys()):
            return self.given()
        # The innovations have no past to allow for, but a slope may depend on the state.
        return state | ({} if self.state_scale == 1 else {"standardise": False})

    def _null(
        self,
        estimate: Callable[[list[Array]], list[float]],
        make: _Surrogate,
        corrected: Callable[[Array], float],
        work: int,
        known: bool,
        together: int = 1,
    ) -> Array:
        null, drawn, seed = np.empty(0), 0, self.options["seed"]
        while drawn < self.surrogates:
            batch = range(drawn, drawn := min(max(2 * drawn, _FIRST_BATCH), self.surrogates))
            parts = [batch[i : i + together] for i in range(0, len(batch), together)]
            found = spread(
                lambda part: estimate([make(np.random.default_rng([seed, i])) for i in part]),
                parts,
                rows=work,
            )
            null = np.append(null, [one for part in found for one in part if not np.isnan(one)])
            if len(null) < _FIRST_BATCH / 2 or (known and drawn > _FIRST_BATCH):
                break
            p = corrected(null)
            if p > self.hopeless or (p < self.clear and drawn >= _ENOUGH_FOR_A_CLAIM):
                break
        return null

    def _coupling(self, question: Question) -> Evidence:
        """An index that compares simultaneous states takes the series, less the clock."""
        sample, pair = question.parents.sample, []
        for node in (Node(question.source, 0), Node(question.parents.target, 0)):
            seen, values = sample.timeline.seen(node), np.full(sample.timeline.size, np.nan)
            clock = orthonormal(sample.clock[:, seen])
            values[seen] = residual(sample.timeline.values(node)[0, seen], clock)
            pair.append(values)
        source, target = pair
        theiler = self.options.get("theiler", min(memory(target), len(target) // 10))
        chosen = {"m": int(np.clip(len(sample.past), *_DIMENSIONS))}
        options = self.given(**chosen if "m" not in self.options else {})
        options |= {} if "theiler" in self.index.fixed else self.index.accepted(theiler=theiler)
        result = self.index(source, target, **options)
        if np.isnan(result.xy):
            return Evidence(note=result.note or "the index is NaN")
        seen = np.flatnonzero(~np.isnan(source))

        def estimate(values: Array) -> float:
            surrogate = source.copy()
            surrogate[seen] = values
            return self.index(surrogate, target, **options).xy

        def corrected(null: Array) -> float:
            return float(extrapolated(np.array([result.xy]), null)[0])

        work = self.index.work(len(seen))
        shifts = _shifts(source[seen], theiler)
        null = self._null(lambda some: [*map(estimate, some)], shifts, corrected, work, False)
        if len(null) < _FIRST_BATCH / 2:
            return Evidence(note="the index is undefined on most surrogates")
        one = np.zeros(1, int), np.array([result.xy])
        found = Evidence(
            corrected(null), 0, result.xy, result.unit, result.n, *one, null, UNDIRECTED
        )
        return found._replace(options=options)


def _rolled(values: Array, shift: int) -> Array:
    return np.concatenate([values[-shift:], values[:-shift]])


def _shifts(source: Array, reach: int) -> _Surrogate:
    """Circular shifts that are too long to be another delay of the real source."""
    least = min(reach + 1, len(source) // 4)
    return lambda random: _rolled(source, int(random.integers(least, len(source) - least + 1)))


def _local_permutations(source: Array, *conditions: Array) -> _Surrogate:
    """Permutations within small strata of rows that are alike in each of `conditions`."""
    bins = max(round((len(source) / _STRATUM_ROWS) ** (1 / len(conditions))), 1)
    coarse = [(ranks(one.round(9)) * bins).astype(int) for one in conditions[:-1]]
    order = np.lexsort([conditions[-1], *coarse])
    strata = np.arange(len(source)) // _STRATUM_ROWS

    def make(random: np.random.Generator) -> Array:
        out = np.empty_like(source)
        out[order] = source[order[np.argsort(strata + random.random(len(source)))]]
        return out

    return make
