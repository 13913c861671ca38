"""An analysis's numbers as text, for the page and for the terminal alike."""

from collections.abc import Iterable

import numpy as np

from whichway import indices
from whichway.analysis import Analysis, Scan, Verdict

HEADINGS = ("Direction", "Index", "Delay", "Estimate", "Null", "p", "Adjusted p")
_KINDS = ("both ways", "one way", "moving together", "indirect", "cannot tell", "no evidence")


def number(value: float) -> str:
    if np.isnan(value):
        return "-"
    return f"{value:z.4f}" if abs(value) < 10 else f"{value:.4g}"


def probability(p: float) -> str:
    if np.isnan(p):
        return "-"
    return f"{p:.2g}" if p >= 1e-4 else "<0.0001"


def direction(scan: Scan) -> str:
    return f"{scan.source} → {scan.target}"


def supports(scan: Scan, analysis: Analysis) -> bool:
    """Whether this scan is evidence for one of the links."""
    significant = scan.decides and scan.p_adjusted <= analysis.alpha
    return significant and (scan.source, scan.target) in analysis.links


def footnotes(scans: Iterable[Scan]) -> dict[str, str]:
    """A mark for each different note."""
    notes = dict.fromkeys(scan.note for scan in scans if scan.note)
    return {note: f"[{place}]" for place, note in enumerate(notes, 1)}


def row(scan: Scan, marks: dict[str, str]) -> list[str]:
    """The cells under `HEADINGS`."""
    return [
        direction(scan),
        f"{indices.label(scan.method)} {marks.get(scan.note, '')}".strip(),
        str(scan.delay or "-"),
        number(scan.value),
        number(scan.null.mean() if len(scan.null) else np.nan),
        probability(scan.p),
        probability(scan.p_adjusted),
    ]


def ranked(analysis: Analysis) -> list[Verdict]:
    """The verdicts, with links first and no evidence last."""
    return sorted(analysis.verdicts, key=lambda verdict: _KINDS.index(verdict.kind))
