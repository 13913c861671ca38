"""One index for one direction: try every delay, and weigh the best against surrogates."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from whichway.analysis import autoregression, plain
from whichway.analysis.baseline import Baseline
from whichway.analysis.column import Column
from whichway.analysis.result import Scan
from whichway.analysis.settings import RECOMMENDED, Settings
from whichway.core.arrays import Array
from whichway.core.montecarlo import exceedances
from whichway.core.parallel import spread
from whichway.inference import surrogates
from whichway.inference.directed import Directed
from whichway.inference.pvalues import SMALLEST_P, extrapolated
from whichway.inference.testing import null_values

# These compare simultaneous states, and exceed their null both ways once series are coupled at all.
CROSS_MAPPED = ("ccm", "si1", "si2")
ROWS_FOR_NONLINEAR = 40
TOO_SHORT = f"too short for the nonlinear indices, which need {ROWS_FOR_NONLINEAR} complete rows"
ECHO = "too weak to tell from an echo of the opposite link"

_FIRST_SURROGATES = 49
# The linear test hears no more from a value than this many robust standard deviations.
_LOUDEST = 4.0
_ECHO_SHARE, _LOUDEST_ECHO = 0.2, 0.06
# Other indices' nulls may be as skewed as a chi-square, whose skew a sample tends to understate.
_SKEW_MARGIN = 1.5


class _Plan(NamedTuple):
    source: Array
    target: Array
    options: dict[str, Any]
    delays: Array
    history: int
    caveat: str = ""


def both_ways(
    method: str,
    index: Directed,
    pair: tuple[Column, Column],
    ends: Array,
    delays: Array,
    settings: Settings,
) -> list[Scan]:
    """Test a → b and b → a with one index. The scans' delays are in the recording's rows."""
    scans = [_scan(method, index, *way, ends, delays, settings) for way in (pair, pair[::-1])]
    out, step = [], settings.stride or 1
    for one, opposite, target in zip(scans, scans[::-1], pair[::-1], strict=True):
        # A plain function's unit is unknown, so it is given no benefit of the doubt.
        echoes = one.unit == "nats" or not index.built_in
        if echoes and target.baseline and not target.baseline.linear:
            one = _without_echo(index, one, opposite, settings.alpha)
        out.append(replace(one, delay=one.delay * step, delays=one.delays * step))
    return out


def _scan(
    method: str,
    index: Directed,
    source: Column,
    target: Column,
    ends: Array,
    delays: Array,
    settings: Settings,
) -> Scan:
    names, model = (source.name, target.name, method), target.baseline
    if model is None:
        return Scan(*names, note="too few complete rows")
    linear = index.built_in == "granger"
    if not linear and np.isfinite(model.innovations).sum() < ROWS_FOR_NONLINEAR:
        return Scan(*names, note=TOO_SHORT)
    plan = _plan(index, source, target, model, ends, delays, settings)
    if not index.built_in and np.isnan(plan.source[0] + plan.target).all():
        return Scan(*names, note="too few complete rows")
    options, work = index.accepted(**plan.options, seed=settings.seed), index.work(ends[-1])

    def run(series: Array, delay: int) -> Any:
        # The plan has blanked every row that would reach across the start of a trial.
        rest, lag = plan.target, index.accepted(delay=delay)
        if not index.built_in:
            series, rest = plain.complete_rows(series, rest, shift=0 if lag else delay - 1)
        return index(series, rest, **options, **lag)

    results = spread(lambda delay: run(plan.source, delay), plan.delays.tolist(), rows=work)
    values = np.array([result.xy for result in results])
    if np.isnan(values).all():
        why = results[0].note.replace("x is", "the source is").replace("y is", "the target is")
        return Scan(*names, note=why or "the index is NaN")
    make = surrogates.blocks([plan.source], settings.seed, None)

    def null_of(numbers: range) -> Array:
        return null_values(lambda i: run(make(i)[0], int(plan.delays[0])).xy, numbers, work)

    null = null_of(range(_FIRST_SURROGATES))
    if len(null) < _FIRST_SURROGATES // 2:
        return Scan(*names, note="the index is undefined on most surrogates")
    # An estimate that is far from any claim has nothing to gain from more surrogates.
    if _weigh(index, results, null).min() < 4 * settings.alpha:
        null = np.append(null, null_of(range(_FIRST_SURROGATES, settings.surrogates)))
    corrected = _weigh(index, results, null)
    best = int(np.nanargmax(values) if corrected.min() < settings.alpha else np.argmin(corrected))
    if linear and corrected[best] < settings.alpha and plan.delays[0] == 1:
        start = autoregression.onset(
            source.values, plan.target, model.regressors, min(best + 5, len(values))
        )
        best = start - 1 if start and values[start - 1] > values[best] / 4 else best
    return Scan(
        *names,
        decides=not plan.caveat,
        note=plan.caveat or results[best].note,
        unit=results[best].unit,
        n=results[best].n,
        source_history=options.get("source_history", options.get("m", 1)),
        target_history=plan.history,
        theiler=options.get("theiler", 0),
        delay=int(plan.delays[best]),
        value=float(values[best]),
        p=float(np.clip(corrected.min(), SMALLEST_P, 1)),
        delays=plan.delays,
        values=values,
        null=null,
    )


def _weigh(index: Directed, results: list[Any], null: Array) -> Array:
    """Each delay's p-value, corrected for there being several."""
    p = _against(index, np.array([result.xy for result in results]), null)
    if index.built_in == "granger":
        # The F test knows the far tail; the surrogates know whether its assumptions hold.
        p = np.array([_linear_p(one, null, own) for one, own in zip(results, p, strict=True)])
    return _over_delays(p)


def _without_echo(index: Directed, one: Scan, opposite: Scan, alpha: float) -> Scan:
    """Allow for the trace that a link leaves in the opposite direction.

    No model of nonlinear dynamics is exact, and a series that they drive knows some of the misfit.
    """
    if not (one.p < 1 and opposite.p <= alpha):
        return one
    loudest = _LOUDEST_ECHO if one.unit == "nats" else np.inf
    echo = min(_ECHO_SHARE * (opposite.value - opposite.null.mean()), loudest)
    p = _over_delays(_against(index, one.values - echo, one.null)).min()
    lost = ECHO if one.p <= alpha < p else ""
    return replace(one, p=float(np.clip(p, one.p, 1)), note=one.note or lost)


def _against(index: Directed, values: Array, null: Array) -> Array:
    margin = 1.0 if index.built_in in RECOMMENDED else _SKEW_MARGIN
    return np.array([1.0 if np.isnan(one) else extrapolated(one, null, margin) for one in values])


def _over_delays(p: Array) -> Array:
    """Bonferroni's correction. Short delays are the likelier, so its shares fall as 1 / rank."""
    shares = 1 / np.arange(1, len(p) + 1)
    return p * shares.sum() / shares


def _linear_p(result: Any, null: Array, p: float) -> float:
    if result.test_xy is None:
        return 1.0
    return max(result.test_xy.p, p if exceedances(result.xy, null) else 0.0)


def _plan(
    index: Directed,
    source: Column,
    target: Column,
    model: Baseline,
    ends: Array,
    delays: Array,
    settings: Settings,
) -> _Plan:
    if index.built_in in CROSS_MAPPED:
        m, theiler = settings.history or max(model.nonlinear_order, 2), settings.theiler
        if theiler is None:
            theiler = min(autoregression.memory(target.values), len(target.values) // 10)
        caveat = "shows coupling, but not its direction"
        options = {"m": m, "theiler": theiler}
        states = target.values.copy()
        states[ends[:-1]] = np.nan
        return _Plan(source.values, states, options, np.zeros(1, int), m, caveat)
    # Every delay gets the same rows, so that one null serves them all.
    innovations, history = model.innovations.copy(), settings.source_history or 1
    for start in (0, *ends[:-1]):
        innovations[start : start + delays.max() + history - 1] = np.nan
    given: dict[str, Any] = {"source_history": history, "theiler": settings.theiler or 0}
    if not index.built_in:
        whole = plain.filled(source.source, settings.seed)
        return _Plan(whole, innovations, given, delays, model.order)
    delays = delays if "delay" in index.options else np.zeros(1, int)
    if "condition" not in index.options:
        return _Plan(source.source, innovations, given, delays, model.order)
    given |= {"target_history": 0, "condition_history": 1}
    if index.built_in != "granger":
        return _Plan(
            source.source, innovations, given | {"condition": model.state}, delays, model.order
        )
    caveat = "" if model.linear else "a linear test cannot vouch for a link into nonlinear dynamics"
    given["condition"] = model.regressors
    return _Plan(_tamed(source.source), _tamed(innovations), given, delays, model.order, caveat)


def _tamed(values: Array) -> Array:
    """Clip outliers, two of which would pass for a link whenever they fell a delay apart."""
    if np.isnan(values).all():
        return values
    low, middle, high = np.nanpercentile(values, [5, 50, 95])
    reach = _LOUDEST * (high - low) / 3.29
    return np.clip(values, middle - reach, middle + reach) if reach else values
