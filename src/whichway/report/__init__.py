"""An analysis as one HTML page that needs no other file, no network and no script."""

from collections import defaultdict
from pathlib import Path

from whichway.analysis import Analysis
from whichway.core.atomic import write_text
from whichway.core.pages import page
from whichway.indices import label
from whichway.report import charts, crossmap, wording

__all__ = ["render", "write_report"]

# Ten columns' worth. Further pairs are in the verdicts and the table only.
MOST_DRAWN_PAIRS = 45


def render(analysis: Analysis, title: str = "") -> str:
    """The page. `title` names the data."""
    scans = defaultdict(list)
    for scan in analysis.scans:
        scans[frozenset((scan.source, scan.target))].append(scan)
    verdicts = wording.ranked(analysis)
    return page(
        "Which drives which?",
        "page.html",
        __name__,
        analysis=analysis,
        title=title,
        verdicts=verdicts,
        drawn=[(one, scans[frozenset(one.pair)]) for one in verdicts[:MOST_DRAWN_PAIRS]],
        charts=charts,
        crossmap=crossmap,
        label=label,
        wording=wording,
    )


def write_report(analysis: Analysis, path: str | Path, title: str = "") -> None:
    """Save the page to `path`, whole or not at all."""
    write_text(path, render(analysis, title))
