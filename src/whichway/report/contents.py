"""What goes on the page, with limits that keep it small however many series there are."""

from collections import defaultdict
from typing import Any

from whichway.analysis import Analysis, drawing, listing
from whichway.analysis import wording as sentences
from whichway.analysis.result import Name
from whichway.report import charts, crossmap, wording
from whichway.report.pictures import embedded

MOST_DRAWN_LINKS, MOST_CURVES, MOST_SERIES, MOST_ROWS = 24, 3, 20, 300


def contents(analysis: Analysis) -> dict[str, Any]:
    """The values that the template uses."""
    rows, only = listing.links(analysis), listing.only_pair(analysis)
    drawn = rows[:MOST_DRAWN_LINKS]
    if only:
        # With one pair, the direction that has no link is half of the answer.
        network = analysis.network
        both = network["source"].isin(only.pair) & network["target"].isin(only.pair)
        drawn += network[both & ~network["link"]].itertuples()
    scans = defaultdict(list)
    for scan in sorted(analysis.scans, key=lambda scan: not scan.regression):
        if len(scan.null):
            scans[scan.source, scan.target].append(scan)
    pairs: dict[frozenset, tuple[Name, Name]] = {}
    for row in drawn:
        pairs.setdefault(frozenset((row.source, row.target)), (row.source, row.target))
    curves = {pair: crossmap.curve(analysis, pair) for pair in list(pairs.values())[:MOST_CURVES]}
    return {
        "analysis": analysis,
        "picture": embedded(lambda: drawing.draw(analysis)) | {"kind": drawing.kind_for(analysis)},
        "links": listing.table(analysis, MOST_ROWS),
        "drawn": [(row, scans[row.source, row.target]) for row in drawn],
        "curves": {pair: found for pair, found in curves.items() if found},
        "together": _together(analysis),
        "indirect": listing.indirect(analysis),
        "series": _series(analysis, [name for row in rows for name in (row.source, row.target)]),
        "estimates": wording.estimates(analysis, MOST_ROWS),
        "most_rows": MOST_ROWS,
        "charts": charts,
        "crossmap": crossmap,
        "label": wording.label,
        "listing": listing,
        "sentences": sentences,
    }


def _together(analysis: Analysis) -> listing.Listing:
    rows = listing.together(analysis)
    cells = [
        [str(row.source), str(row.target), f"{row.partial_correlation:.2f}",
         listing.probability(row.p_same_step)]
        for row in rows[:MOST_ROWS]
    ]  # fmt: skip
    caption = f"The {MOST_ROWS} closest of {len(rows):,} pairs." * (len(rows) > MOST_ROWS)
    return listing.Listing(
        caption, ["Series", "Series", "Partial correlation", "Adjusted p"], cells
    )


def _series(analysis: Analysis, linked: list[Name]) -> list[Name]:
    """The series and conditions to draw, in their own order. The `linked` have first claim."""
    names = [*analysis.recording.series, *analysis.recording.conditions]
    kept = list(dict.fromkeys([*linked, *names]))[:MOST_SERIES]
    return [name for name in names if name in kept]
