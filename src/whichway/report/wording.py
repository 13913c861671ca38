"""Each index's estimates as a table, for the page and for the terminal alike."""

import numpy as np

from whichway import indices
from whichway.analysis import Analysis, Scan
from whichway.analysis.listing import Listing, probability

_HEADINGS = ["Direction", "Index", "Delay", "Estimate", "Null", "p", "Adjusted p"]


def label(scan: Scan) -> str:
    """The regression test's terms need not be linear, so it does not take its index's label."""
    regression = scan.regression and scan.method in indices.INDICES
    return "Regression" if regression else indices.label(scan.method)


def estimates(analysis: Analysis, most: int) -> Listing:
    """A row for each scan of usable series. If there are too many, those with the least p."""
    usable = analysis.adjusted
    scans = [scan for scan in analysis.scans if scan.source in usable and scan.target in usable]
    said = []
    if len(scans) > most:
        said.append(f"The {most} of {len(scans):,} rows with the least p; --out saves them all.")
        scans = sorted(scans, key=lambda scan: scan.p if scan.p <= 1 else 2)[:most]
    notes = dict.fromkeys(scan.note for scan in scans if scan.note)
    marks = {note: f"[{place}]" for place, note in enumerate(notes, 1)}
    rows = [
        [
            f"{scan.source} → {scan.target}",
            f"{label(scan)} {marks.get(scan.note, '')}".strip(),
            str(scan.delay or "-"),
            _number(scan.value),
            _number(scan.null.mean() if len(scan.null) else np.nan),
            probability(scan.p),
            probability(scan.p_adjusted),
        ]
        for scan in scans
    ]
    units = {label(scan): scan.unit for scan in scans if scan.unit not in ("", "1")}
    said += [f"{name}: {unit}." for name, unit in units.items()]
    said.append(
        "Null is the mean with no link. p allows for the search over delays, and adjusted p also "
        "for those over indices and pairs."
    )
    said += [f"{mark} {note}." for note, mark in marks.items()]
    return Listing(" ".join(said), _HEADINGS, rows)


def _number(value: float) -> str:
    if np.isnan(value):
        return "-"
    return f"{value:z.4f}" if abs(value) < 10 else f"{value:.4g}"
