"""An analysis as one HTML page that needs no other file, no network and no script."""

from collections import defaultdict
from pathlib import Path

import jinja2

from whichway import __version__
from whichway.analysis import Analysis
from whichway.core.atomic import replacing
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
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template("page.html").render(
        analysis=analysis,
        title=title,
        version=__version__,
        verdicts=verdicts,
        drawn=[(one, scans[frozenset(one.pair)]) for one in verdicts[:MOST_DRAWN_PAIRS]],
        charts=charts,
        crossmap=crossmap,
        label=label,
        wording=wording,
    )


def write_report(analysis: Analysis, path: str | Path, title: str = "") -> None:
    """Save the page to `path`, whole or not at all."""
    with replacing(path) as partial:
        partial.write_text(render(analysis, title), encoding="utf-8", errors="replace")
