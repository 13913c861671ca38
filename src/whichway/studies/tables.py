"""Render a table as CSV, Markdown, LaTeX or HTML."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from whichway.core.atomic import Paths, write_text
from whichway.core.labels import SUPERSCRIPTS
from whichway.core.pages import page

ABSENT = "–"
_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {ABSENT: "--", "−": "$-$", "é": r"\'e", "ñ": r"\~n", "→": r"$\to$"}
    | {sign: f"$^{digit}$" for digit, sign in enumerate(SUPERSCRIPTS)}
)


@dataclass(frozen=True)
class Table:
    """One result in two shapes: tidy at full precision, and laid out as text for a reader."""

    caption: str
    tidy: pd.DataFrame
    header: list[str]
    rows: list[list[str]]
    # How many columns at the left hold names and not numbers.
    names: int = 1


def markdown_grid(header: Sequence[str], rows: Iterable[Sequence[str]], names: int) -> str:
    """Return a Markdown table whose first `names` columns are flush left, the rest right."""
    rule = [":--"] * names + ["--:"] * (len(header) - names)
    lines = [" | ".join(c.replace("|", r"\|") for c in row) for row in [header, rule, *rows]]
    return "".join(f"| {line} |\n" for line in lines)


def write_csv(path: str | Path, frame: pd.DataFrame) -> None:
    write_text(path, frame.to_csv(index=False, lineterminator="\n"))


def _markdown(table: Table) -> str:
    return f"{table.caption}\n\n{markdown_grid(table.header, table.rows, table.names)}"


def _latex(table: Table) -> str:
    def cell(text: str) -> str:
        return re.sub(r"^-(?=\d)", "−", text).translate(_LATEX)

    # Two-line headings keep the columns narrow.
    header = [r"\shortstack{" + cell(text).replace(", ", r",\\ ") + "}" for text in table.header]
    columns = "l" * table.names + "r" * (len(header) - table.names)
    lines = [
        r"% Needs \usepackage{adjustbox,booktabs}",
        r"\begin{table*}",
        r"\centering",
        rf"\caption{{{cell(table.caption)}}}",
        r"\begin{adjustbox}{max width=\textwidth, max totalheight=0.85\textheight}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        " & ".join(header) + r" \\",
        r"\midrule",
        *(" & ".join(map(cell, row)) + r" \\" for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{adjustbox}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def save(table: Table, paths: Paths) -> None:
    """Write `table` to each path, in the format of its suffix: .csv, .html, .md or .tex."""
    for path in map(Path, paths):
        if path.suffix == ".csv":
            write_csv(path, table.tidy)
        elif path.suffix == ".html":
            write_text(path, page("Table", "table.html", table=table))
        else:
            write_text(path, {".md": _markdown, ".tex": _latex}[path.suffix](table))
