"""`whichway smap`."""

from typing import Annotated, Any

from whichway.cli import followup, inputs
from whichway.cli.options import data_option, listed, option
from whichway.cli.terminal import plain_errors


def model_option(text: str, *flags: str, metavar: str | None = "N") -> Any:
    return option("Model (lengths are in rows)", text, *flags, metavar=metavar)


def _test(text: str, metavar: str = "N") -> Any:
    return option("Test of nonlinearity", text, metavar=metavar)


Tau = Annotated[int | None, model_option("Steps between the samples of a state. Default: 1.")]
Theiler = Annotated[int | None, model_option("Rows this close are never neighbours. Default: 0.")]


def dimension(text: str | None) -> int | str | None:
    """The value of --m."""
    try:
        return text if text in (None, "auto") else int(str(text))
    except ValueError:
        raise ValueError(f"--m takes a whole number or 'auto', not {text!r}") from None


def smap(
    files: inputs.Files,
    target: Annotated[
        list[str] | None, data_option("A series to predict; may be repeated. Default: each.")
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
    theta: Annotated[
        list[str] | None,
        model_option(
            "How local the fits are, or values to choose from. Default: 0 to 8.", metavar="A,B"
        ),
    ] = None,
    m: Annotated[
        str | None,
        model_option(
            "Samples of each series in a state, or 'auto'. Default: 1; auto for one.", "--m"
        ),
    ] = None,
    tau: Tau = None,
    horizon: Annotated[int | None, model_option("Steps ahead to predict. Default: 1.")] = None,
    theiler: Theiler = None,
    standardise: Annotated[
        bool | None,
        model_option(
            "Measure distances in standard deviations (the default).",
            "--standardise/--no-standardise",
            metavar=None,
        ),
    ] = None,
    surrogates: Annotated[
        int | None, _test("Of each kind; 0 for no test. Default: 99, or 0 with one --theta.")
    ] = None,
    alpha: Annotated[
        float | None, _test("The error rate allowed over all targets. Default: 0.05.", "P")
    ] = None,
    seed: Annotated[int | None, _test("Fixes the surrogates. Default: 0.")] = None,
) -> None:
    """Find how strongly each series acts on another over time, and whether that is nonlinear."""
    given = dict(locals())
    with plain_errors():
        given |= {"m": dimension(m), "theta": theta and _numbers(theta)}
    followup.run("smap", given)


def _numbers(texts: list[str]) -> list[float]:
    try:
        return [float(text) for text in listed(texts, ())]
    except ValueError:
        raise ValueError(f"--theta takes numbers, not {','.join(texts)!r}") from None
