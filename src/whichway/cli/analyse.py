"""`whichway analyse`."""

from pathlib import Path
from typing import Annotated, Any

from whichway.cli import choices, followup, inputs
from whichway.cli.options import choice_option, configfile_option, link, listed, option
from whichway.cli.paths import check_output
from whichway.cli.terminal import plain_errors
from whichway.core.progress import progress_bar

_NOT_FOR_THE_LIBRARY = (*inputs.READ, "json", "out", "network", "report", "also", "configfile")


def _test(text: str, metavar: str = "N") -> Any:
    return option("Tests", text, metavar=metavar)


def _links(text: str, *flags: str, metavar: str | None = None) -> Any:
    return option("Links", text, *flags, metavar=metavar)


def analyse(
    files: inputs.Files,
    columns: inputs.Columns = None,
    time: inputs.Time = None,
    trial: inputs.Trial = None,
    condition: inputs.Condition = None,
    where: inputs.Where = None,
    sheet: inputs.Sheet = None,
    separator: inputs.Separator = None,
    decimal: inputs.Decimal = None,
    header: inputs.Header = None,
    missing: inputs.Missing = None,
    shape: inputs.Shape = None,
    json: Annotated[bool, option("Output", "Print JSON and nothing else.", "--json")] = False,
    out: Annotated[
        Path | None,
        option("Output", "Save every index's estimates as .csv or .nc.", metavar="FILE"),
    ] = None,
    network: Annotated[
        Path | None,
        option("Output", "Save each directed pair's result as .csv or .nc.", metavar="FILE"),
    ] = None,
    report: Annotated[
        Path | None, option("Output", "Save a page with figures as .html.", metavar="FILE")
    ] = None,
    also: Annotated[
        list[str] | None,
        option("Output", "Add to the report: spectral, over-time, smap, cross-map.", metavar="A,B"),
    ] = None,
    pairwise: Annotated[
        bool | None, _links("Test each pair alone, so that indirect paths count.", "--pairwise")
    ] = None,
    forbid: Annotated[
        list[str] | None, _links("A link known to be absent. May be repeated.", metavar="'A->B'")
    ] = None,
    require: Annotated[
        list[str] | None, _links("A link known to be present. May be repeated.", metavar="'A->B'")
    ] = None,
    methods: Annotated[
        list[str] | None,
        _test("The indices to run: ids or module:function. Default: granger and te_ksg.", "A,B"),
    ] = None,
    configfile: Annotated[
        list[Path] | None, configfile_option("Tests", "A config whose plug-ins join the methods.")
    ] = None,
    alpha: Annotated[
        float | None, _test("The error rate allowed; see --control. Default: 0.05.", "P")
    ] = None,
    control: Annotated[
        str | None,
        _test(
            "familywise (the default): alpha is the chance of any false link. "
            "fdr: it is the share of links that may be false.",
            "KIND",
        ),
    ] = None,
    surrogates: Annotated[
        int | None, _test("The most surrogates for one test. Default: 199.")
    ] = None,
    seed: Annotated[int | None, _test("Fixes every random draw. Default: 0.")] = None,
    delay: choices.Delay = None,
    max_delay: choices.MaxDelay = None,
    history: choices.History = None,
    source_history: Annotated[
        int | None, choice_option("Past samples of the source to use.")
    ] = None,
    theiler: Annotated[int | None, choice_option("Rows this close are never neighbours.")] = None,
    trend: choices.Trend = None,
    season: choices.Season = None,
    shifts: Annotated[
        int | None, choice_option("Level shifts to allow for; sought only on request.")
    ] = None,
    stride: choices.Stride = None,
    logarithm: choices.Logarithm = None,
    difference: Annotated[
        bool | None,
        choice_option(
            "Use a source's changes in place of its values.", "--difference/--no-difference"
        ),
    ] = None,
    nonlinear: Annotated[
        bool | None,
        choice_option(
            "Allow nonlinear models and links. Without, it is several times faster.",
            "--nonlinear/--no-nonlinear",
        ),
    ] = None,
) -> None:
    """Find the direct links among a file's columns: which drives which, when, and how much."""
    given = dict(locals())
    # What is not given is not passed on, so the defaults are the library's.
    options = {
        name: value
        for name, value in given.items()
        if value is not None and name not in _NOT_FOR_THE_LIBRARY
    }
    with plain_errors():
        for flag, path in (("--out", out), ("--network", network)):
            if path:
                check_output(flag, path, (".csv", ".nc"), *files)
        if out and network and out.resolve() == network.resolve():
            raise ValueError(f"--out and --network are both {out}; choose two names")
        if report:
            check_output("--report", report, (".html", ".htm"), *files)
        questions = followup.questions(also or [], report)
        with progress_bar("Analysing") as progress:
            from whichway import analysis
            from whichway.cli import export, summary

            frame, arranging = inputs.read(given)
            for name in options.keys() & {"columns", "condition", "methods"}:
                options[name] = listed(options[name], frame.columns)
            for name in options.keys() & {"forbid", "require"}:
                options[name] = [link(f"--{name}", text, frame.columns) for text in options[name]]
            if configfile:
                from whichway.cli.plugins import with_plugins_of

                methods = list(options.get("methods", analysis.RECOMMENDED))
                options["methods"] = with_plugins_of(configfile, methods)
            result = analysis.analyse(frame, **arranging, **options, progress=progress)
        # The files come first, in case whatever reads the output stops early.
        if out:
            export.write_table(result, out)
        if network:
            export.write_network(result, network)
        answers, failures = followup.answers(questions, frame, arranging | options)
        if report:
            from whichway.report import write_report

            write_report(result, report, followup.title(files), followups=answers)
        if json:
            print(export.as_json(result))
        else:
            written = [path for path in (out, network, report) if path]
            summary.show(result, written, estimates="methods" in options)
        if failures:
            raise ValueError(f"the report lacks {'; and '.join(failures)}")
