"""`whichway analyse`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from whichway.cli.options import configfile_option, data_option, listed, option
from whichway.cli.paths import check_output
from whichway.cli.terminal import plain_errors
from whichway.core.progress import progress_bar

_NOT_FOR_THE_LIBRARY = ("file", "sheet", "json", "out", "report", "configfile")


def _test(text: str, metavar: str = "N") -> Any:
    return option("Tests", text, metavar=metavar)


def _choice(text: str, *flags: str) -> Any:
    panel = "Chosen from the data unless given (lengths are in rows)"
    return option(panel, text, *flags, metavar=None if flags else "N")


def analyse(
    file: Annotated[
        Path, typer.Argument(help="CSV, TSV, whitespace text, xlsx, Parquet or NetCDF.")
    ],
    columns: Annotated[
        list[str] | None, data_option("The series to analyse. Default: all.", "A,B")
    ] = None,
    time: Annotated[str | None, data_option("The column that gives the order, or 'none'.")] = None,
    trial: Annotated[str | None, data_option("The column that labels separate recordings.")] = None,
    condition: Annotated[
        list[str] | None, data_option("Measured common drivers to allow for.", "A,B")
    ] = None,
    sheet: Annotated[str | None, data_option("A workbook's sheet. Default: the fullest.")] = None,
    json: Annotated[bool, option("Output", "Print JSON and nothing else.", "--json")] = False,
    out: Annotated[
        Path | None, option("Output", "Save the table as .csv or .nc.", metavar="FILE")
    ] = None,
    report: Annotated[
        Path | None, option("Output", "Save a page with figures as .html.", metavar="FILE")
    ] = None,
    methods: Annotated[
        list[str] | None,
        _test("The indices to run: ids or module:function. Default: te_ksg,granger.", "A,B"),
    ] = None,
    configfile: Annotated[
        list[Path] | None, configfile_option("Tests", "A config whose plug-ins join the methods.")
    ] = None,
    alpha: Annotated[
        float | None, _test("The chance allowed of any false link. Default: 0.05.", "P")
    ] = None,
    surrogates: Annotated[int | None, _test("The most for one test. Default: 199.")] = None,
    seed: Annotated[int | None, _test("Fixes every random draw. Default: 0.")] = None,
    delay: Annotated[int | None, _choice("The one delay to try.")] = None,
    max_delay: Annotated[int | None, _choice("The longest delay to try.")] = None,
    history: Annotated[int | None, _choice("Past samples of the target to allow for.")] = None,
    source_history: Annotated[int | None, _choice("Past samples of the source to use.")] = None,
    theiler: Annotated[int | None, _choice("Rows this close are never neighbours.")] = None,
    trend: Annotated[int | None, _choice("The degree of a trend to remove; 0 for none.")] = None,
    season: Annotated[float | None, _choice("A period to remove; 0 for none.")] = None,
    shifts: Annotated[int | None, _choice("Level shifts to remove; 0 for none.")] = None,
    stride: Annotated[int | None, _choice("Use one row in N.")] = None,
    logarithm: Annotated[
        bool | None, _choice("Take the logarithm of positive series.", "--logarithm/--no-logarithm")
    ] = None,
    difference: Annotated[
        bool | None, _choice("Use a source's changes.", "--difference/--no-difference")
    ] = None,
    nonlinear: Annotated[
        bool | None, _choice("Model a target's own past nonlinearly.", "--nonlinear/--no-nonlinear")
    ] = None,
) -> None:
    """Tell, for each pair of columns in a file, which drives which."""
    # What is not given is not passed on, so the defaults are the library's.
    options = {
        name: value
        for name, value in locals().items()
        if value is not None and name not in _NOT_FOR_THE_LIBRARY
    }
    with plain_errors():
        if out:
            check_output("--out", out, (".csv", ".nc"), file)
        if report:
            check_output("--report", report, (".html", ".htm"), file)
        with progress_bar("Analysing") as progress:
            from whichway import analysis
            from whichway.cli import export, summary
            from whichway.reading import read_table

            frame = read_table(file, sheet=sheet, time=time, trial=trial)
            for name in options.keys() & {"columns", "condition", "methods"}:
                options[name] = listed(options[name], frame.columns)
            if configfile:
                from whichway.cli.plugins import with_plugins_of

                methods = list(options.get("methods", analysis.RECOMMENDED))
                options["methods"] = with_plugins_of(configfile, methods)
            result = analysis.analyse(frame, **options, progress=progress)
        # The files come first, in case whatever reads the output stops early.
        if out:
            export.write_table(result, out)
        if report:
            from whichway.report import write_report

            write_report(result, report, title=file.name)
        if json:
            print(export.as_json(result))
        else:
            summary.show(result, [path for path in (out, report) if path])
