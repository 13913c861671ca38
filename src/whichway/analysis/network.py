"""Every target in turn, and then one correction over all the links."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from whichway.analysis import rivals
from whichway.analysis.methods import LinkTest
from whichway.analysis.preparation import Prepared
from whichway.analysis.settings import Settings
from whichway.analysis.target import Examined, examine
from whichway.analysis.together import together
from whichway.analysis.weighting import reweight, same_step_p
from whichway.core.parallel import spread
from whichway.core.progress import Report
from whichway.inference.conditional import Evidence
from whichway.inference.pvalues import CORRECTIONS

Way = tuple[int, int]
"""A source and a target, by their places among the prepared series."""

# Series this well correlated, and with such like innovations, are one signal.
_SYNCHRONISED, _LIKE_INNOVATIONS = 0.9995, 0.9


@dataclass
class Assessment:
    """The evidence on every directed pair that was tested.

    Attributes
    ----------
    findings
        What was found for the target of each.
    p, p_adjusted
        Over all methods that decide; and corrected for all pairs too.
    same_step
        For each pair, the lower place first: a partial correlation and its corrected p.
    factor
        As in `Together`.
    """

    evidence: dict[Way, dict[str, Evidence]] = field(default_factory=dict)
    findings: dict[Way, Examined] = field(default_factory=dict)
    p: dict[Way, float] = field(default_factory=dict)
    p_adjusted: dict[Way, float] = field(default_factory=dict)
    same_step: dict[Way, tuple[float, float]] = field(default_factory=dict)
    factor: float = 0.0


def copies(data: Prepared, series: Sequence[int]) -> dict[int, int]:
    """Map each series that repeats an earlier one, or is synchronised with it, to that one."""

    def correlations(rows: list[np.ndarray]) -> np.ndarray:
        values, seen = np.nan_to_num(rows), 1.0 * ~np.isnan(rows)
        counts, sums, squares = seen @ seen.T, values @ seen.T, values**2 @ seen.T
        spreads = np.maximum(counts * squares - sums**2, 0)
        products = counts * (values @ values.T) - sums * sums.T
        return abs(products) / np.sqrt(spreads * spreads.T + 1e-300) * (counts > 4)

    found: dict[int, int] = {}
    within = data.times.positions[1:] > 0
    alike = (
        correlations([data.backgrounds[i].values for i in series]) if series else np.empty((0, 0))
    )
    for a, b in np.argwhere(np.triu(alike, 1) > _SYNCHRONISED).tolist():
        # A slow series and a delayed copy of it are as well correlated, but not their changes.
        changes = [np.diff(data.backgrounds[series[i]].adjusted)[within] for i in (a, b)]
        if series[a] not in found and correlations(changes)[0, 1] > _LIKE_INNOVATIONS:
            found.setdefault(series[b], series[a])
    return found


def infer(
    data: Prepared,
    series: Sequence[int],
    methods: Mapping[str, LinkTest],
    forbidden: set[Way],
    required: set[Way],
    progress: Report,
) -> Assessment:
    """Test the links among `series`: each given the others, or in `pairwise` each pair alone."""
    settings, network = data.settings, Assessment()
    groups = (
        list(combinations(series, 2)) if settings.pairwise else [tuple(series)] * bool(series[1:])
    )
    tests = max(len(series) * (len(series) - 1), 1)
    # A series that is the same in every trial is their course, so it is tested without one.
    plain = replace(data, with_course=False) if set(data.common) & set(series) else data
    for one in (data, plain) if groups else ():
        # Made once, before the threads need it.
        _ = one.timeline
    done, lock, total = 0, threading.Lock(), sum(map(len, groups))

    def one_target(target: int, group: Sequence[int]) -> Examined:
        nonlocal done
        sources = [one for one in group if one != target and (one, target) not in forbidden]
        needed = [source for source in sources if (source, target) in required]
        found = examine(
            plain if target in data.common else data, target, sources, needed, methods, tests
        )
        if (common := set(sources) & set(data.common)) and target not in data.common:
            _take(found, examine(plain, target, sources, needed, methods, tests), common)
        with lock:
            progress(done := done + 1, total)
            for reach in meters:
                reach(most * done // total)
        return found

    def one_group(group: Sequence[int]) -> None:
        found = spread(lambda target: one_target(target, group), group, rows=work)
        findings = dict(zip(group, found, strict=True))
        reweight(findings, data.delays, data.curved, settings.alpha)
        moving = together(np.array([one.winsorised for one in found]))
        evidence = rivals.weighed(data, findings, bool(moving.factor))
        p = same_step_p(moving, findings, settings.alpha)
        for one in found:
            # Pair by pair, these would add up to the square of the series.
            one.innovations, one.winsorised, one.without = np.empty(0), np.empty(0), {}
        with lock:
            network.evidence |= evidence
            network.findings |= {way: findings[way[1]] for way in evidence}
            network.factor = moving.factor
            for i, j in combinations(range(len(group)), 2):
                network.same_step[group[i], group[j]] = moving.correlation[i, j], p[i, j]

    work = data.times.length * len(groups[0]) // 8 if groups else 0
    progress(0, total)
    with ExitStack() as stack:
        most = tests * (len(data.delays) + 2 * settings.surrogates)
        meters = [
            stack.enter_context(method.index.metered(name, most))
            for name, method in methods.items()
            if method.index is not None
        ]
        spread(one_group, groups, rows=work)
    _correct(network, methods, settings)
    return network


def _take(found: Examined, other: Examined, sources: set[int]) -> None:
    """Replace what was found of `sources`."""
    tables = [(own, other.evidence[name]) for name, own in found.evidence.items()]
    tables += [
        (getattr(found, name), getattr(other, name))
        for name in ("alone", "curved", "without", "stand_ins", "effects")
    ]
    for own, theirs in tables:
        for source in sources:
            own.pop(source, None)
        own |= {source: theirs[source] for source in sources & set(theirs)}


def _correct(network: Assessment, methods: Mapping[str, LinkTest], settings: Settings) -> None:
    """Weighted Bonferroni over the methods, then `control` over links and over same-step pairs."""
    for way, by_method in sorted(network.evidence.items()):
        ran = {name: one for name, one in by_method.items() if methods[name].decides and one.p <= 1}
        if ran:
            # A method that could not run leaves its share to the others.
            whole = min(sum(methods[name].share for name in ran), 1)
            network.p[way] = min(
                1.0, *(one.p * whole / methods[name].share for name, one in ran.items())
            )
    correction = CORRECTIONS[settings.control]
    adjusted = correction(np.array(list(network.p.values())), settings.alpha)
    network.p_adjusted = dict(zip(network.p, adjusted.tolist(), strict=True))
    tested = {pair: one for pair, one in sorted(network.same_step.items()) if one[1] <= 1}
    adjusted = correction(np.array([p for _, p in tested.values()]), settings.alpha)
    network.same_step = {
        pair: (float(r), float(p))
        for (pair, (r, _)), p in zip(tested.items(), adjusted, strict=True)
    }
