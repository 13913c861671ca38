"""`whichway spectral`."""

import re
from typing import Annotated, Any

from whichway.cli import choices, followup, inputs
from whichway.cli.options import choice_option, listed, option
from whichway.cli.terminal import plain_errors

_NUMBER = r"\s*((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*"


def _spectrum(text: str, metavar: str) -> Any:
    return option("Spectrum", text, metavar=metavar)


def spectral(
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
    json: followup.Json = False,
    out: followup.Out = None,
    plot: followup.Plot = None,
    report: followup.Report = None,
    rate: Annotated[
        float | None, _spectrum("Samples a second. Without it, cycles a step.", "HZ")
    ] = None,
    bands: Annotated[
        list[str] | None,
        _spectrum("The bands to test, such as alpha=8-13,13-30. Default: octaves.", "LOW-HIGH"),
    ] = None,
    frequencies: Annotated[
        int | None, _spectrum("How many, from 0 to half the rate. Default: 513.", "N")
    ] = None,
    alpha: Annotated[
        float | None, _spectrum("The error rate over all links and bands. Default: 0.05.", "P")
    ] = None,
    control: Annotated[str | None, _spectrum("familywise (the default) or fdr.", "KIND")] = None,
    order: Annotated[int | None, choice_option("The model's number of lags.")] = None,
    max_order: Annotated[int | None, choice_option("The most lags to try.")] = None,
    trend: choices.Trend = None,
    season: choices.Season = None,
    logarithm: choices.Logarithm = None,
    mixing: Annotated[
        bool | None,
        choice_option(
            "Every link must pass the time-reversed test, or none.", "--mixing/--no-mixing"
        ),
    ] = None,
) -> None:
    """Find at which frequencies each series drives another, given all the others."""
    given = dict(locals())
    with plain_errors():
        given["bands"] = _bands(bands) if bands else None
    followup.run("spectral", given)


def _bands(texts: list[str]) -> dict[str, tuple[float, float]]:
    found = {}
    for text in listed(texts, ()):
        name, _, span = text.rpartition("=")
        if not (edges := re.fullmatch(f"{_NUMBER}[-–:]{_NUMBER}", span)):
            raise ValueError(f"--bands takes LOW-HIGH or NAME=LOW-HIGH, not {text!r}")
        if (name := name.strip() or span.strip()) in found:
            raise ValueError(f"band {name} is given twice")
        found[name] = float(edges[1]), float(edges[2])
    return found
