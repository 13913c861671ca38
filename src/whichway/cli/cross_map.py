"""`whichway cross-map`."""

from typing import Annotated

from whichway.cli import followup, inputs
from whichway.cli.smap import Tau, Theiler, dimension, model_option
from whichway.cli.terminal import plain_errors
from whichway.core import checks

_LONGEST_DELAY = 5000


def cross_map(
    files: inputs.Files,
    columns: inputs.Columns = None,
    time: inputs.Time = None,
    trial: inputs.Trial = None,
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
    max_delay: Annotated[
        int | None, model_option("Try the delays from minus this to this. Default: 10.")
    ] = None,
    m: Annotated[
        str | None, model_option("Samples in a state. Default: auto, by simplex.", "--m")
    ] = None,
    tau: Tau = None,
    theiler: Theiler = None,
) -> None:
    """Cross map each pair at delays of both signs, to see which series comes first."""
    given = dict(locals())
    with plain_errors():
        given["m"] = dimension(m)
        if given.pop("max_delay") is not None:
            reach = checks.whole("--max-delay", max_delay, 0, _LONGEST_DELAY)
            given["delays"] = range(-reach, reach + 1)
    followup.run("cross_map", given)
