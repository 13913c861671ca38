"""`whichway compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from whichway.cli import choices, followup, inputs
from whichway.cli.options import listed, option
from whichway.cli.terminal import plain_errors
from whichway.core.progress import progress_bar

_NOT_FOR_THE_LIBRARY = ("groups", "columns", "condition", "where", *inputs.READ, *followup.OUTPUTS)


def compare(
    groups: Annotated[
        list[str],
        typer.Argument(
            metavar="GROUP...",
            help="A folder, or NAME='PATTERN', for each group; or the files of one group.",
        ),
    ],
    paired: Annotated[
        bool,
        option(
            "Tests", "The groups have the same subjects, known by the files' names.", "--paired"
        ),
    ] = False,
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
    seed: Annotated[
        int | None, option("Tests", "Fixes the permutations. Default: 0.", metavar="N")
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
    """Find the links that hold across recordings, and those that differ between groups."""
    given = dict(locals())
    options = {k: v for k, v in given.items() if v is not None and k not in _NOT_FOR_THE_LIBRARY}
    with plain_errors():
        import whichway
        from whichway.studies.batch.files import entries

        patterns = _patterns(groups)
        files = entries(patterns)
        followup.check(given, *(Path(one.path) for one in files))
        recordings: dict[str, dict[str, Any]] = {name: {} for name in patterns}
        with progress_bar("Reading") as progress:
            for done, one in enumerate(files, 1):
                recordings[one.group][one.subject] = _recording(Path(one.path), given)
                progress(done, len(files))
        with progress_bar("Comparing") as progress:
            dataset = whichway.compare(recordings, **options, progress=progress)
        dataset = dataset.assign_coords(file=("recording", [one.name for one in files]))
        followup.deliver(dataset, given, ", ".join(patterns))


def _patterns(arguments: list[str]) -> dict[str, list[str]]:
    """Each group's files and patterns. A name may be given more than once."""
    found: dict[str, list[str]] = {}
    loose, folders = [], [Path(one).resolve().name for one in arguments if Path(one).is_dir()]
    for text in arguments:
        name, named, pattern = text.partition("=")
        if Path(text).is_dir():
            name = Path(text).resolve().name
            found.setdefault(name if folders.count(name) == 1 else text, []).append(text)
        elif name and named and not Path(text).exists():
            found.setdefault(name, []).append(pattern)
        else:
            loose.append(text)
    if found and loose:
        raise ValueError(f"{loose[0]} is in no group; give it as NAME='PATTERN', in quotes")
    return found or {"all": loose}


def _recording(file: Path, given: dict[str, Any]) -> Any:
    from whichway.recording import as_recording

    frame, arranging = inputs.read(given | {"files": [file]})
    for name in ("columns", "condition"):
        if given[name]:
            arranging[name] = listed(given[name], frame.columns)
    try:
        return as_recording(frame, **arranging, where=given["where"])
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error
