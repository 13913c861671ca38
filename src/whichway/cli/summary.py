"""An analysis on the terminal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from rich.console import Console
from rich.table import Table
from rich.text import Text

from whichway.analysis import Analysis, listing
from whichway.cli.terminal import printable
from whichway.report import wording

_MOST_LINES, _MOST_NAMES, _MOST_ESTIMATES = 10, 4, 40
_NARROWEST = 12


def show(analysis: Analysis, written: list[Path], estimates: bool = False) -> None:
    """Print the notes, the links and, last so that it stays in sight, the verdict.

    `estimates` adds each index's own results, for a user who chose the indices.
    """
    console = Console(markup=False, emoji=False, highlight=False)

    def section(title: str, lines: Iterable[str], table: listing.Listing | None = None) -> None:
        if texts := [printable(line) for line in lines]:
            console.print(title, style="bold")
            if table:
                console.print(fitted_table(table, console.width), crop=False)
            for text in texts:
                console.print(f"  {text}", soft_wrap=True)
            console.print()

    section("Data", abridged(analysis.notes))
    section("Series", abridged(_treatments(analysis)))
    if estimates and (scans := wording.estimates(analysis, _MOST_ESTIMATES)).rows:
        section("Estimates", [scans.caption], scans)
    if analysis.links:
        links = listing.table(analysis, listing.MOST_PRINTED)
        section("Links", [links.caption], links)
    section("Verdict", listing.findings(analysis))
    console.print(analysis.caveat, soft_wrap=True)
    if len(analysis.adjusted) > 2 and not written:
        console.print("--network and --json give every pair; --report draws them.", soft_wrap=True)
    for path in written:
        console.print(printable(f"Wrote {path}"), soft_wrap=True)


def _treatments(analysis: Analysis) -> list[str]:
    """A line for each group of series that were treated alike."""
    groups = defaultdict(list)
    for name, text in analysis.choices.items():
        groups[text].append(str(name))
    return [
        ", ".join(names[:_MOST_NAMES])
        + f" and {len(names) - _MOST_NAMES} more" * (len(names) > _MOST_NAMES)
        + f": {text}."
        for text, names in groups.items()
    ]


def abridged(lines: Sequence[str]) -> Sequence[str]:
    """Keep both ends: the last notes are those on unusable columns and on a hidden factor."""
    if len(lines) <= _MOST_LINES + 1:
        return lines
    half, left_out = _MOST_LINES // 2, len(lines) - _MOST_LINES
    return [*lines[:half], f"({left_out} more lines are in --json and --report.)", *lines[-half:]]


def fitted_table(cells: listing.Listing, room: int) -> Table:
    """A long name folds. A number never does, even if the table then overflows."""
    table = Table(box=None, padding=(0, 0, 0, 2))
    rows = [[Text(printable(cell)) for cell in row] for row in cells.rows]
    widths = [
        max(len(heading), *(row[place].cell_len for row in rows))
        for place, heading in enumerate(cells.headings)
    ]
    spare = room - sum(widths[cells.names :]) - 2 * len(widths)
    for done, place in enumerate(sorted(range(cells.names), key=lambda place: widths[place])):
        widths[place] = min(widths[place], max(spare // (cells.names - done), _NARROWEST))
        spare -= widths[place]
    for place, (heading, width) in enumerate(zip(cells.headings, widths, strict=True)):
        side: Literal["left", "right"] = "left" if place < cells.names else "right"
        table.add_column(heading, justify=side, overflow="fold", width=width)
    table.width = sum(widths) + 2 * len(widths)
    for row in rows:
        table.add_row(*row)
    return table
