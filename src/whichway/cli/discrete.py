"""`whichway discrete`."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import Annotated, Any

from whichway.cli import inputs
from whichway.cli.options import data_option, listed, option
from whichway.cli.paths import check_output
from whichway.cli.terminal import plain_errors
from whichway.core.progress import progress_bar

_RUN = re.compile(r"{0}(?::{0}(?::{0})?)?".format(r"([1-9]\d{0,17})"))
_MOST_NUMBERS = 10**6


def _setting(text: str) -> Any:
    return option("Settings, in rows: 2, or 1,2,4, or FIRST:LAST[:STEP]", text, metavar="N")


def _output(text: str, metavar: str = "FILE") -> Any:
    return option("Output", text, metavar=metavar)


def discrete(
    files: inputs.Files,
    source: Annotated[
        str, data_option("The column whose past is tested: labels or whole numbers.")
    ],
    target: Annotated[str, data_option("The column that is predicted.")],
    target_history: Annotated[list[str], _setting("Past samples of the target to allow for.")],
    source_history: Annotated[list[str], _setting("Past samples of the source to use.")],
    source_lag: Annotated[list[str], _setting("How far back the latest of those lies.")],
    shifts: Annotated[list[str] | None, _setting("Test against these circular shifts.")] = None,
    condition: Annotated[
        list[str] | None, data_option("Other columns whose past to allow for.", "A,B")
    ] = None,
    condition_history: Annotated[
        list[str] | None, _setting("One for all conditions, or one for each.")
    ] = None,
    condition_lag: Annotated[list[str] | None, _setting("Likewise.")] = None,
    time: inputs.Time = None,
    trial: inputs.Trial = None,
    sheet: inputs.Sheet = None,
    separator: inputs.Separator = None,
    decimal: inputs.Decimal = None,
    header: inputs.Header = None,
    missing: inputs.Missing = None,
    shape: inputs.Shape = None,
    states: Annotated[str | None, _output("How the states were defined.", "TEXT")] = None,
    sampling_unit: Annotated[
        str | None, _output("What one row is. Default: the time column's step.", "TEXT")
    ] = None,
    json: Annotated[bool, option("Output", "Print JSON and nothing else.", "--json")] = False,
    out: Annotated[Path | None, _output("Save the estimates and diagnostics as .csv.")] = None,
    local: Annotated[Path | None, _output("Save the local values as .csv.")] = None,
    plot: Annotated[Path | None, _output("Save plots as .png, .pdf or .svg.")] = None,
) -> None:
    """Transfer entropy between columns of states. Several histories or lags give a grid."""
    arguments = dict(locals())
    with plain_errors():
        axes = [
            _numbers("--target-history", target_history),
            _numbers("--source-history", source_history),
            _numbers("--source-lag", source_lag),
        ]
        steps = _numbers("--shifts", shifts) if shifts else None
        _check_outputs(files, out, local, plot)
        if local and max(map(len, axes)) > 1:
            raise ValueError("--local needs one value for each history and for the lag, not a grid")
        with progress_bar("Counting"):
            from whichway.cli.discrete_columns import read_states
            from whichway.cli.discrete_output import Findings

            frame, arranging = inputs.read(arguments)
            others = listed(condition or [], frame.columns)
            columns = read_states(frame, source, target, others, **arranging)
            given = (
                _per_condition("--condition-history", condition_history, columns.states.conditions),
                _per_condition("--condition-lag", condition_lag, columns.states.conditions),
            )
            found = Findings(columns, axes, steps, given, states, sampling_unit)
            # The files come first, in case whatever reads the output stops early.
            found.save(out, local, plot)
        if json:
            print(found.as_json())
        else:
            found.show([path for path in (out, local, plot) if path])


def _check_outputs(
    files: list[Path], out: Path | None, local: Path | None, plot: Path | None
) -> None:
    for flag, path in {"--out": out, "--local": local, "--plot": plot}.items():
        if path:
            suffixes = (".png", ".pdf", ".svg") if flag == "--plot" else (".csv",)
            check_output(flag, path, suffixes, *files)
    if out and local and out.resolve() == local.resolve():
        raise ValueError(f"--out and --local are both {out}; choose two names")


def _numbers(option: str, given: list[str]) -> list[int]:
    """Spell out lists such as 1,2,10:50:5. A run includes its last number."""
    numbers: list[int] = []
    for part in ",".join(given).split(","):
        run = range(0)
        if found := _RUN.fullmatch(part.strip()):
            run = range(int(found[1]), int(found[2] or found[1]) + 1, int(found[3] or 1))
        if not run:
            raise ValueError(
                f"{option} takes whole numbers from 1, as in 2 or 1,2,4 or FIRST:LAST:STEP, "
                f"not {part!r}"
            )
        if len(numbers) + len(run) > _MOST_NUMBERS:
            raise ValueError(f"{option} lists more than {_MOST_NUMBERS:,} numbers")
        numbers += run
    return numbers


def _per_condition(option: str, given: list[str] | None, names: list[Hashable]) -> Any:
    if bool(given) != bool(names):
        raise ValueError(f"--condition and {option} go together; give both or neither")
    if not given:
        return None
    numbers = _numbers(option, given)
    if len(numbers) not in (1, len(names)):
        raise ValueError(f"{option} has {len(numbers)} numbers for {len(names)} condition(s)")
    return numbers[0] if len(numbers) == 1 else dict(zip(names, numbers, strict=True))
