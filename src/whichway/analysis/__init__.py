"""From a table of series to a verdict on each pair, with every choice made from the data."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import combinations
from typing import Any

from whichway.analysis import column, sampling, verdicts, writeup
from whichway.analysis.adjust import adjust, standardised
from whichway.analysis.methods import Methods, chosen
from whichway.analysis.result import Analysis, Name, Scan, Verdict
from whichway.analysis.scan import both_ways
from whichway.analysis.settings import RECOMMENDED, Settings
from whichway.core.arrays import Array
from whichway.core.parallel import one_blas_thread, spread
from whichway.core.progress import Report
from whichway.inference.directed import Directed
from whichway.recording import as_recording

__all__ = ["Analysis", "Scan", "Verdict", "analyse"]

MOST_COLUMNS = 200


def analyse(
    data: Any,
    *,
    columns: Sequence[Name] | None = None,
    time: Name | None = None,
    trial: Name | None = None,
    condition: Sequence[Name] | str = (),
    methods: Methods = RECOMMENDED,
    alpha: float = 0.05,
    surrogates: int = 199,
    delay: int | None = None,
    max_delay: int | None = None,
    history: int | None = None,
    source_history: int | None = None,
    theiler: int | None = None,
    trend: int | None = None,
    season: float | None = None,
    shifts: int | None = None,
    logarithm: bool | None = None,
    difference: bool | None = None,
    nonlinear: bool | None = None,
    stride: int | None = None,
    seed: int = 0,
    progress: Report | None = None,
) -> Analysis:
    """Tell, for each pair of columns, which drives which.

    Parameters
    ----------
    data
        A DataFrame, a mapping from names to arrays, or an xarray Dataset.
    columns, time, trial, condition
        The columns to analyse, the one that gives the order, the one that labels trials, and any
        measured common drivers to allow for.
    methods
        The indices to run: ids, functions `(x, y) -> (xy, yx)`, `"module:function"`, or a mapping
        from names to those.
    alpha
        The chance allowed of claiming any false link, over all pairs together.
    surrogates
        The most surrogates for one test.

    The rest are chosen from the data if they are None. All lengths of time are in rows.

    delay, max_delay
        The one delay to try, or the longest.
    history, source_history
        How many past samples of the target are allowed for, and how many of the source are used.
    theiler
        Rows this few steps apart are never neighbours.
    trend, season, shifts
        What to remove: a polynomial's degree, a period, a number of level shifts. 0 means none.
    logarithm
        Whether to take logarithms of the series that are positive throughout.
    difference
        Whether a source's changes stand in for its values.
    nonlinear
        Whether the target's model of its own past has a nonlinear part.
    stride
        Use every so-manyth row.
    seed
        Fixes every random draw.
    progress
        Called with the tests done and their total.
    """
    indices = chosen(methods)
    settings = Settings(
        tuple(indices), alpha, surrogates, delay, max_delay, history, source_history, theiler,
        trend, season, shifts, logarithm, difference, nonlinear, stride, seed,
    )  # fmt: skip
    condition = [condition] if isinstance(condition, str) else condition
    recording = as_recording(data, columns=columns, time=time, trial=trial, condition=condition)
    names = [*recording.series, *recording.unusable]
    if not 2 <= len(names) <= MOST_COLUMNS:
        found = f"found {len(names)}" + (f" ({names[0]})" if len(names) == 1 else "")
        said = "".join(f" {note}" for note in recording.notes)
        raise ValueError(f"an analysis takes 2 to {MOST_COLUMNS} series, and {found}.{said}")
    with one_blas_thread():
        return _analyse(recording, names, indices, settings, progress or (lambda *_: None))


def _analyse(
    recording: Any,
    names: list[Name],
    indices: dict[str, Directed],
    settings: Settings,
    progress: Report,
) -> Analysis:
    step = settings.stride or sampling.stride(list(recording.series.values()), recording.ends)
    settings, notes = replace(settings, stride=step), list(recording.notes)
    kept, ends = sampling.thin(recording.ends, step)
    if step > 1:
        notes.append(f"One row in {step} was used; smooth series need thinning to show a link.")
    delays, size = sampling.delays(ends, settings), len(kept)

    everything = recording.series | recording.conditions
    done = spread(
        lambda values: adjust(values[kept], ends, settings), everything.values(), rows=size
    )
    adjusted = dict(zip(everything, done, strict=True))
    unusable = dict(recording.unusable) | {
        name: "it is nothing but a trend or a cycle"
        for name in recording.series
        if adjusted[name].exhausted
    }
    # A condition that is all pattern, such as a switch that was thrown once, is wanted for that.
    given = [
        standardised(one.values + one.removed * one.exhausted)
        for one in map(adjusted.__getitem__, recording.conditions)
    ]
    usable = [name for name in names if name not in unusable]
    made = spread(
        lambda name: column.prepare(name, adjusted[name], given, ends, int(delays[-1]), settings),
        usable,
        rows=size,
    )
    ready = dict(zip(usable, made, strict=True))

    obstacles = {}
    for a, b in combinations(names, 2):
        faults = [f"{name} cannot be used: {unusable[name]}" for name in (a, b) if name in unusable]
        obstacles[a, b] = "; ".join(faults) or verdicts.obstacle(ready[a], ready[b])
    pairs = {(a, b): why or (ready[a], ready[b]) for (a, b), why in obstacles.items()}
    scans = verdicts.corrected(_scan_all(pairs, indices, ends, delays, settings, progress))
    each = 2 * len(settings.methods)

    concluded = [
        verdicts.cannot_tell(a, b, why)
        if why
        else verdicts.conclude(
            ready[a], ready[b], scans[i * each : (i + 1) * each], settings.alpha, len(obstacles)
        )
        for i, ((a, b), why) in enumerate(obstacles.items())
    ]
    choices = {name: one.description for name, one in ready.items()}
    return Analysis(
        links=[link for verdict in concluded for link in verdict.links],
        table=writeup.table(scans, concluded),
        verdicts=concluded,
        scans=scans,
        choices=choices,
        notes=notes,
        recording=recording,
        adjusted={name: one.values for name, one in ready.items()},
        ends=ends,
        stride=step,
        alpha=settings.alpha,
        methods=writeup.methods_paragraph(
            choices, list(recording.conditions), size, delays * step, settings
        ),
    )


def _scan_all(
    pairs: dict[tuple[Name, Name], str | tuple[column.Column, column.Column]],
    indices: dict[str, Directed],
    ends: Array,
    delays: Array,
    settings: Settings,
    progress: Report,
) -> list[Scan]:
    """Each index's two scans of each pair of columns, or else the reason for none."""
    scans: list[Scan] = []
    most = 2 * (len(delays) + settings.surrogates)
    with ExitStack() as stack:
        reach = {
            method: stack.enter_context(index.metered(method, most * len(pairs)))
            for method, index in indices.items()
        }
        for number, ((a, b), pair) in enumerate(pairs.items(), 1):
            for method, index in indices.items():
                progress(len(scans), 2 * len(indices) * len(pairs))
                if isinstance(pair, str):
                    scans += [Scan(a, b, method, note=pair), Scan(b, a, method, note=pair)]
                else:
                    scans += both_ways(method, index, pair, ends, delays, settings)
                reach[method](most * number)
    progress(len(scans), len(scans))
    return scans
