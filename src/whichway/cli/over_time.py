"""`whichway over-time`."""

from typing import Annotated

from whichway.cli import choices, followup, inputs
from whichway.cli.options import option


def over_time(
    files: inputs.Files,
    window: Annotated[
        int | None,
        option(
            "Windows",
            "The rows in a window, within one trial. Default: by the length.",
            metavar="N",
        ),
    ] = None,
    step: Annotated[
        int | None,
        option(
            "Windows",
            "The rows from one window's start to the next. Default: --window.",
            metavar="N",
        ),
    ] = None,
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
    json: followup.Json = False,
    out: followup.Out = None,
    plot: followup.Plot = None,
    report: followup.Report = None,
    alpha: choices.Alpha = None,
    control: Annotated[
        str | None, option("Tests", "familywise (the default) or fdr.", metavar="KIND")
    ] = None,
    delay: choices.Delay = None,
    max_delay: choices.MaxDelay = None,
    history: choices.History = None,
    trend: choices.Trend = None,
    season: choices.Season = None,
    stride: choices.Stride = None,
    logarithm: choices.Logarithm = None,
    nonlinear: choices.Nonlinear = None,
) -> None:
    """Find when each link is present, in windows of time or across trials, and if it changed."""
    followup.run("over_time", dict(locals()))
