"""Other reasons why one series may predict another: both show one signal, or it echoes a link."""

from collections.abc import Mapping

import numpy as np

from whichway.analysis.preparation import Prepared
from whichway.analysis.target import Examined
from whichway.analysis.together import sizes
from whichway.core.arrays import Array
from whichway.inference.conditional import Evidence
from whichway.inference.symmetry import asymmetry

SYMMETRIC = "it predicts no better than another view of the same signal would"
ECHO = "it is too weak to tell from an echo of the opposite link"
LEAK = "it is too weak to tell from a leak around a stronger link"
RIVALS = SYMMETRIC, ECHO, LEAK
NATS = "nats", "log ratio"
# Innovations count as correlated beyond this chi-square, p = 0.05. That only calls for a check.
CORRELATED = 3.84
# Views of one signal are at least as alike within a step as across steps. This is a wide margin.
VIEW_SHARE = 0.1
# An echo has at most this share of the strength of the link that causes it, and so many nats.
ECHO_SHARE, LOUDEST_ECHO = 0.2, 0.06


def strength(evidence: Evidence) -> float:
    """How far an estimate is beyond its null: in nats, if its unit is one of `NATS`."""
    excess = evidence.value - evidence.null.mean()
    return excess / 2 if evidence.unit == "log ratio" else excess


def weighed(
    data: Prepared, findings: Mapping[int, Examined], factor: bool
) -> dict[tuple[int, int], dict[str, Evidence]]:
    """Each directed pair's evidence by method, with its p raised where a rival could explain it.

    `factor` says that one hidden factor moves most series.
    """
    out: dict[tuple[int, int], dict[str, Evidence]] = {}
    alpha, suspects = data.settings.alpha, []
    strengths: dict[int, dict[int, float]] = {target: {} for target in findings}
    for target, found in findings.items():
        for by_source in found.evidence.values():
            for source, one in by_source.items():
                if one.p <= alpha and one.unit in NATS:
                    strengths[target][source] = max(strengths[target].get(source, 0), strength(one))
    for target, found in findings.items():
        for method, by_source in found.evidence.items():
            for source, evidence in by_source.items():
                if evidence.delay and source in found.without and evidence.p <= alpha:
                    together = _together(findings, source, target, evidence)
                    lagged = 2 * evidence.n * strength(evidence) * (evidence.unit in NATS)
                    if (together > CORRELATED or found.nonlinear) and _echoes(
                        findings[source], target, method, evidence, alpha
                    ):
                        evidence = evidence._replace(p=1.0, note=ECHO)
                    elif _leaks(findings, strengths, source, target, evidence):
                        evidence = evidence._replace(p=1.0, note=LEAK)
                    elif factor or together > max(CORRELATED, VIEW_SHARE * lagged):
                        suspects.append((source, target, method))
                out.setdefault((source, target), {})[method] = evidence

    # Only a suspect pair can be claimed wrongly as a view, so the check is corrected for those
    # alone. The caller multiplies by the number of directed pairs.
    checked = {frozenset(suspect[:2]) for suspect in suspects}
    for source, target, method in suspects:
        evidence = out[source, target][method]
        p = _leading_p(data, findings, source, target, evidence) * len(checked)
        if p / len(out) > evidence.p:
            note = SYMMETRIC if p > alpha else evidence.note
            raised = 1.0 if p > max(alpha, 0.5) else p / len(out)
            out[source, target][method] = evidence._replace(p=raised, note=note)
    return out


def _together(findings: Mapping[int, Examined], source: int, target: int, one: Evidence) -> float:
    """The chi-square of the innovations' correlation, with or without the pair's own links."""
    a, b = findings[source], findings[target]
    pairs = [
        (a.innovations, b.innovations),
        (a.without.get(target, a.innovations), b.without[source]),
    ]
    if not one.in_mean:
        pairs.append((sizes(a.innovations), sizes(b.innovations)))
    return max(_chi_square(*pair) for pair in pairs)


def _chi_square(a: Array, b: Array) -> float:
    both = ~np.isnan(a + b)
    a, b = a[both], b[both]
    return float(-len(a) * np.log1p(-min((a @ b) ** 2 / ((a @ a) * (b @ b) + 1e-300), 1 - 1e-9)))


def _leading_p(
    data: Prepared, findings: Mapping[int, Examined], source: int, target: int, one: Evidence
) -> float:
    """The p of the two series being views of the same signals."""
    timeline, pair = data.timeline, [data.backgrounds[source], data.backgrounds[target]]

    def laid_out(rows: list[Array]) -> Array:
        out = np.full((2, timeline.size), np.nan)
        out[:, timeline.places] = rows
        return out

    # Weights that differed between the two would break the symmetry by themselves.
    weights = np.sqrt(np.prod([np.where(b.weights > 0, b.weights, 1) for b in pair], axis=0))
    adjusted = laid_out([background.adjusted for background in pair])
    p = [asymmetry(adjusted, timeline.vector(weights * data.where), one.delay, whiten=True)]
    if not one.in_mean:
        magnitudes = laid_out([sizes(findings[i].innovations) for i in (source, target)])
        p.append(asymmetry(magnitudes, np.ones(timeline.size), one.delay, whiten=False))
    # A view of a linear signal predicts linearly, so a curve from such a source is no view.
    if not findings[source].nonlinear and (curved := findings[target].curved[source]) < 1:
        p.append(curved)
    return min(min(p) * len(p), 1.0)


def _echoes(of_source: Examined, target: int, method: str, one: Evidence, alpha: float) -> bool:
    """Whether a link is a small fraction of the opposite one.

    A driven series knows what its driver's own record misses: its noise and its model's misfit. So
    this is asked where the target is measured with noise, or has nonlinear dynamics.
    """
    opposite = [
        strength(other)
        for name, by_source in of_source.evidence.items()
        if (other := by_source.get(target)) and other.p <= alpha
        if name == method or (one.unit in NATS and other.unit in NATS)
    ]
    loudest = LOUDEST_ECHO if one.unit in NATS else np.inf
    return bool(opposite) and strength(one) <= min(ECHO_SHARE * max(opposite), loudest)


def _leaks(
    findings: Mapping[int, Examined],
    strengths: Mapping[int, Mapping[int, float]],
    source: int,
    target: int,
    one: Evidence,
) -> bool:
    """Whether a link is a small fraction of the path through another parent of the target.

    A neighbour of that parent echoes it too, if the parent is measured with noise, acts faster than
    it is sampled, or acts through dynamics that no model fits exactly.
    """
    if one.unit not in NATS or (own := strength(one)) > LOUDEST_ECHO:
        return False
    for parent, last in strengths[target].items():
        first = max(strengths[parent].get(source, 0), strengths[source].get(parent, 0))
        if own <= ECHO_SHARE * min(first, last):
            a, b = findings[parent], findings[target]
            if b.nonlinear or _chi_square(a.innovations, b.innovations) > CORRELATED:
                return True
    return False
