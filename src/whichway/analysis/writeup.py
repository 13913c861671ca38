"""The table of an analysis, what it chose for each series, and its methods paragraph."""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from whichway import __version__
from whichway.analysis.conclusions import Conclusions
from whichway.analysis.methods import LinkTest
from whichway.analysis.network import Assessment
from whichway.analysis.preparation import Prepared
from whichway.analysis.result import Name
from whichway.analysis.target import KSG_DELAYS, KSG_ROWS
from whichway.inference.conditional import Evidence

# Defaults of these options say nothing about what an index did here.
_UNSAID = {
    "m", "tau", "delay", "source_history", "target_history", "condition", "condition_history",
    "theiler", "standardise", "seed", "direction", "progress", "local", "jitter", "margin",
}  # fmt: skip
_CONTROLS = {
    "familywise": "Holm's method, at a family-wise level of",
    "fdr": "the two-stage method of Benjamini, Krieger and Yekutieli, at a false discovery rate of",
}
# With more series than this, the paragraph leaves each one's treatment to `choices`.
_MOST_DESCRIBED = 10


def table(found: Conclusions) -> pd.DataFrame:
    """One row for each scan."""
    scans = [(scan, one) for one in found.verdicts for scan in found.scans[one.pair]]
    nulls = {id(scan.null): scan.null for scan, _ in scans if len(scan.null)}
    moments = {key: (null.mean(), null.std()) for key, null in nulls.items()}
    rows = [
        (s.source, s.target, s.method, s.value, s.unit, *moments.get(id(s.null), (np.nan, np.nan)),
         s.p, s.p_adjusted, s.decides, (s.source, s.target) in verdict.links, verdict.kind,
         s.delay, s.source_history, s.target_history, s.theiler, s.n, s.note)
        for s, verdict in scans
    ]  # fmt: skip
    columns = (
        "source target method value unit null_mean null_sd p p_adjusted decides link verdict "
        "delay source_history target_history theiler n note"
    )
    return pd.DataFrame(rows, columns=columns.split())


def choices(data: Prepared, network: Assessment, series: list[int]) -> dict[Name, str]:
    """For each series, how it was treated."""
    as_target = {target: found for (_, target), found in network.findings.items()}
    out = {}
    for i in series:
        patterns = data.backgrounds[i].clock.phrases(data.step)
        if i not in data.common:
            patterns += ["the course that all trials share"] * data.course
            patterns += ["each trial's level"] * data.levels
        said = data.said[i] + ["took logarithms"] * data.logarithm[i]
        said += ["it is the same in every trial"] * (i in data.common)
        said += ["allowed for " + ", ".join(patterns)] * bool(patterns)
        if data.timeline.probes[i] != i:
            said.append("as a source, its changes are tested")
        if (found := as_target.get(i)) and found.history:
            kind = "nonlinear" if found.nonlinear else "linear"
            said.append(f"as a target, it has a {kind} model with a history of {found.history}")
            if found.fewer_rows:
                said.append(
                    f"that model has so many terms that it was fitted and tested on "
                    f"{found.fewer_rows:,} rows, from stretches spread over the record"
                )
        out[data.names[i]] = "; ".join(said) or "too few rows to model"
    return out


def methods_paragraph(found: Conclusions, made: Mapping[Name, str], forbidden: int) -> str:
    """What really ran, in enough detail to repeat it."""
    data, network, settings = found.data, found.network, found.data.settings
    thinned = f", keeping one row in {data.step}" * (data.step > 1)
    trials = f" in {len(data.times.ends):,} trials" * (len(data.times.ends) > 1)
    given = ["its own past", "any trends and cycles"]
    given += [f"the past of {data.names[i]}" for i in data.conditions]
    if len(found.names) > 2 and not settings.pairwise:
        given.append("the other series that a stepwise regression selected")
    ran: dict[str, Evidence] = {}
    for by_method in network.evidence.values():
        ran |= {name: one for name, one in by_method.items() if not np.isnan(one.p)}
    tests = [
        _described(found.methods[name], ran[name], data) for name in found.methods if name in ran
    ]
    sentences = [
        f"Directed links were tested with whichway {__version__} (seed {settings.seed}) on "
        f"{data.times.length:,} time steps{trials}{thinned}.",
        f"Only {data.where.sum():,} chosen steps were predicted." * (not data.where.all()),
        "We tested whether each source's past predicts each target, given "
        f"{', '.join(given[:-1])} and {given[-1]}.",
        found.tried,
        f"Links ruled out beforehand: {forbidden}." * bool(forbidden),
        f"Links required beforehand: {len(found.required)}." * bool(found.required),
        *tests,
        "Where two series' innovations were correlated, a link also needed an asymmetric "
        "cross-covariance, and a link beside a far stronger one was discounted where it could be "
        "an echo. P-values were corrected for delays, terms and tests (weighted Bonferroni) and "
        f"for {len(network.p):,} directed pairs by {_CONTROLS[settings.control]} "
        f"{settings.alpha:g}. "
        "Partial correlations of the innovations within one step were corrected likewise.",
        *(f"{name}: {text}." for name, text in made.items() if len(made) <= _MOST_DESCRIBED),
    ]
    return " ".join(filter(None, sentences))


def _described(method: LinkTest, one: Evidence, data: Prepared) -> str:
    if method.index is None:
        history = data.settings.source_history or 1
        terms = "linear terms"
        if data.curved:
            terms = "linear, curved and product terms, in the mean and in the distribution"
        return (
            f"Granger causality (Granger 1969) was tested by regression on {terms}"
            + f", with a source history of {history}" * (history > 1)
            + ", with errors robust to a changing spread (White 1980)."
        )
    index = method.index
    options: dict[str, Any] = {
        name: parameter.default
        for name, parameter in inspect.signature(index.function).parameters.items()
        if name not in _UNSAID and parameter.default not in (parameter.empty, None)
    }
    options |= {name: value for name, value in one.options.items() if name != "seed"} | index.fixed
    listed = ", ".join(f"{name} = {value}" for name, value in options.items())
    text = f"We compared {index.abilities.citation}" + f", with {listed}," * bool(listed)
    text += f" with up to {data.settings.surrogates} circular shifts"
    if method.decides:
        text += " and as many permutations among rows with like conditions (Runge 2018)"
    if method.beside_regression:
        text += f", at the first {min(KSG_DELAYS, len(data.delays))} delays"
        text += f" and on the last {KSG_ROWS:,} rows" * (data.times.length > KSG_ROWS)
    return text + "; beyond their reach, p came from a gamma curve fitted to them."
