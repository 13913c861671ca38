"""An analysis on the terminal."""

from collections.abc import Iterable
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from whichway.analysis import Analysis
from whichway.cli.terminal import printable
from whichway.report import wording

# With more pairs than this, the table has only the links; --json and --out have every row.
_MOST_PAIRS = 6


def show(analysis: Analysis, written: list[Path]) -> None:
    """Print the notes, the table and, last so that they stay in sight, the verdicts."""
    console = Console(markup=False, emoji=False, highlight=False)
    many = len(analysis.verdicts) > _MOST_PAIRS

    def section(title: str, lines: Iterable[str]) -> None:
        if texts := [printable(line) for line in lines]:
            console.print(title, style="bold")
            for text in texts:
                console.print(f"  {text}", soft_wrap=True)
            console.print()

    section("Data", analysis.notes)
    section("Series", (f"{name}: {text}." for name, text in analysis.choices.items()))

    scans = [s for s in analysis.scans if not many or (s.source, s.target) in analysis.links]
    marks = wording.footnotes(scans)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True, pad_edge=False)
    for place, heading in enumerate(wording.HEADINGS):
        # A long name folds; a number is never cut short.
        table.add_column(heading, justify="left" if place < 2 else "right", overflow="fold")
    for scan in scans:
        cells = (Text(printable(cell)) for cell in wording.row(scan, marks))
        table.add_row(*cells, style="bold" if wording.supports(scan, analysis) else None)
    if scans:
        console.print(table)
        for note, mark in marks.items():
            console.print(printable(f"{mark} {note}"), soft_wrap=True)
        if many:
            console.print("Only links are listed; --out, --json and --report have every row.")
        console.print()

    verdicts = wording.ranked(analysis)
    silent = [verdict for verdict in verdicts if many and verdict.kind == "no evidence"]
    texts = [verdict.text for verdict in verdicts[: len(verdicts) - len(silent)]]
    if silent:
        texts.append(f"No evidence of a link in {len(silent)} of the {len(verdicts)} pairs.")
    section("Verdict", texts)
    console.print(analysis.caveat, soft_wrap=True)
    for path in written:
        console.print(printable(f"Wrote {path}"), soft_wrap=True)
