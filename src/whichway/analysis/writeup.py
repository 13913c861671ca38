"""The table of an analysis, and its methods paragraph."""

import numpy as np
import pandas as pd

from whichway import __version__
from whichway.analysis.result import Name, Scan, Verdict
from whichway.analysis.settings import Settings
from whichway.core.arrays import Array
from whichway.indices import label

_SOURCES = {
    "te_ksg": "transfer entropy (Schreiber 2000) by the estimator of Kraskov et al. (2004), k = 4",
    "tende": "transfer entropy by a diffusion estimator (Galeano Muñoz et al. 2026), cross-fitted",
    "granger": "linear Granger causality (Granger 1969), which counted only for linear targets",
}


def table(scans: list[Scan], verdicts: list[Verdict]) -> pd.DataFrame:
    """One row for each scan."""
    by_pair = {frozenset(verdict.pair): verdict for verdict in verdicts}
    rows = []
    for scan in scans:
        verdict = by_pair[frozenset((scan.source, scan.target))]
        rows.append(
            {name: getattr(scan, name) for name in ("source", "target", "method", "value", "unit")}
            | {"null_mean": scan.null.mean() if len(scan.null) else np.nan}
            | {"null_sd": scan.null.std() if len(scan.null) else np.nan}
            | {name: getattr(scan, name) for name in ("p", "p_adjusted", "decides")}
            | {"link": (scan.source, scan.target) in verdict.links, "verdict": verdict.kind}
            | {
                name: getattr(scan, name)
                for name in ("delay", "source_history", "target_history", "theiler", "n", "note")
            }
        )
    return pd.DataFrame(rows)


def methods_paragraph(
    choices: dict[Name, str], conditions: list[Name], rows: int, delays: Array, settings: Settings
) -> str:
    """What was done, in enough detail to repeat it."""
    indices = "; ".join(_SOURCES.get(name, label(name)) for name in settings.methods)
    given = f" and the past of {', '.join(map(str, conditions))}" if conditions else ""
    span = (
        f"delays of {delays[0]} to {delays[-1]}" if len(delays) > 1 else f"a delay of {delays[0]}"
    )
    made = " ".join(f"{name}: {text}." for name, text in choices.items())
    return (
        f"Directed links were tested with whichway {__version__} (seed {settings.seed}) on {rows} "
        f"time steps. Each target was predicted from its own past{given}, and we tested whether "
        f"the source predicts what was left, at {span} steps, with: {indices}. Estimates were "
        f"compared with up to {settings.surrogates} block permutations of the source. Beyond their "
        "reach, p-values came from a gamma curve fitted to them or, for Granger causality, from "
        "its F test. They were corrected for delays and indices (Bonferroni) and for directed "
        f"pairs (Holm), at a family-wise level of {settings.alpha:g}. {made}"
    )
