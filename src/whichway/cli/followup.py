"""What the commands of the follow-up questions share: their output options and their summary.

A command on one recording declares its options and calls `run(name, dict(locals()))`. One that
reads its files in another way calls `check` before the work and `deliver` after it, both within
`plain_errors`.
"""

import importlib
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from whichway.cli import inputs
from whichway.cli.options import listed, option
from whichway.cli.paths import check_output
from whichway.cli.terminal import plain_errors, printable
from whichway.core.progress import progress_bar

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr


def _file(text: str) -> Any:
    return option("Output", text, metavar="FILE")


Json = Annotated[bool, option("Output", "Print JSON and nothing else.", "--json")]
Out = Annotated[Path | None, _file("Save the whole result as .nc, .csv or .json.")]
Plot = Annotated[Path | None, _file("Save the figure as .png, .pdf or .svg.")]
Report = Annotated[Path | None, _file("Save a page with the figure as .html.")]

_SUFFIXES = {
    "out": (".nc", ".csv", ".json"),
    "plot": (".png", ".pdf", ".svg"),
    "report": (".html", ".htm"),
}
OUTPUTS = ("json", *_SUFFIXES)
_ON_ONE_RECORDING = ("spectral", "over-time", "smap", "cross-map")
_ARRANGING = ("columns", "time", "trial", "condition", "where", "shape", "missing")


def run(question: str, given: Mapping[str, Any]) -> None:
    """Read the files, call the function `question` with the other arguments, and give its answer.

    An argument that is None is not passed on, so the defaults are the library's.
    """
    own = (*inputs.READ, *OUTPUTS)
    options = {key: value for key, value in given.items() if value is not None and key not in own}
    with plain_errors():
        check(given, *given["files"])
        with progress_bar("Analysing") as progress:
            frame, arranging = inputs.read(given)
            for name in options.keys() & {"columns", "condition"}:
                options[name] = listed(options[name], frame.columns)
            function = _function(question)
            if "progress" in inspect.signature(function).parameters:
                options["progress"] = progress
            dataset = function(frame, **arranging, **options)
        deliver(dataset, given, title(given["files"]))


def _function(question: str) -> Callable[..., "xr.Dataset"]:
    return getattr(importlib.import_module(f"whichway.followup.{question}"), question)


def title(files: list[Path]) -> str:
    return ", ".join(file.name for file in files)


def check(given: Mapping[str, Any], *sources: Path) -> None:
    """Refuse an --out, --plot or --report that could not be written, or that is an input."""
    for name, suffixes in _SUFFIXES.items():
        if given.get(name):
            check_output(f"--{name}", given[name], suffixes, *sources)


def deliver(dataset: "xr.Dataset", given: Mapping[str, Any], title: str = "") -> None:
    """Write the files that were asked for, and print the JSON or the summary."""
    from whichway.followup import results

    # The files come first, in case whatever reads the output stops early.
    if given.get("out"):
        results.save(dataset, given["out"])
    if given.get("plot"):
        from whichway.report.pictures import write_picture

        write_picture(lambda: results.figure(dataset), given["plot"])
    if given.get("report"):
        from whichway.report import write_report

        write_report(dataset, given["report"], title)
    if given.get("json"):
        print(results.as_json(dataset))
    else:
        show(dataset, [given[name] for name in _SUFFIXES if given.get(name)])


def show(dataset: "xr.Dataset", written: list[Path]) -> None:
    """Print the notes, the table and, last so that they stay in sight, the findings."""
    from rich.console import Console

    from whichway.analysis.listing import MOST_PRINTED
    from whichway.cli.summary import abridged, fitted_table
    from whichway.followup import results

    console = Console(markup=False, emoji=False, highlight=False)
    table = results.cells(dataset, MOST_PRINTED)
    for heading, cells, lines in (
        ("Data", None, abridged(results.notes(dataset))),
        (results.heading(dataset), table, [table.caption] if table.rows else []),
        ("Findings", None, results.wording(dataset).sentences(dataset)),
    ):
        if lines:
            console.print(heading, style="bold")
            if cells:
                console.print(fitted_table(cells, console.width), crop=False)
            for line in filter(None, lines):
                console.print(f"  {printable(line)}", soft_wrap=True)
            console.print()
    for path in written:
        console.print(printable(f"Wrote {path}"), soft_wrap=True)


def questions(also: list[str], report: Path | None) -> list[str]:
    """The functions that `whichway analyse --also` names."""
    names = list(dict.fromkeys(name.replace("_", "-") for name in listed(also, ())))
    if unknown := [name for name in names if name not in _ON_ONE_RECORDING]:
        raise ValueError(f"--also takes {', '.join(_ON_ONE_RECORDING)}, not {unknown[0]!r}")
    if names and not report:
        raise ValueError("--also adds sections to the report, so it needs --report FILE")
    return [name.replace("-", "_") for name in names]


def answers(
    questions: list[str], frame: "pd.DataFrame", options: Mapping[str, Any]
) -> tuple[list["xr.Dataset"], list[str]]:
    """Ask each question of the same data. One that fails costs no other, and its cause is kept."""
    arranging = {name: options[name] for name in _ARRANGING if name in options}
    found, failures = [], []
    for name in questions:
        function = _function(name)
        try:
            if unknown := arranging.keys() - inspect.signature(function).parameters.keys():
                raise ValueError(f"it takes no --{min(unknown)}")
            found.append(function(frame, **arranging))
        except ValueError as error:
            failures.append(f"{name.replace('_', '-')}: {error}")
    return found, failures
