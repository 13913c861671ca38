"""From a table of series to the links among them, with every choice made from the data.

`preparation` readies each series: its `observations`, its `clock` and its `background`. `network`
asks about each `target` through `whichway.inference.conditional`, weighs the `rivals` of a link,
and corrects the p-values. `conclusions` and `writeup` put the answer into tables and words.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal, TypeAlias

import pandas as pd

from whichway.analysis import network, writeup
from whichway.analysis.conclusions import Conclusions
from whichway.analysis.methods import LinkTest, Methods, chosen
from whichway.analysis.preparation import Prepared, prepare
from whichway.analysis.result import Analysis, Name, Scan, Verdict
from whichway.analysis.settings import RECOMMENDED, Settings
from whichway.core.parallel import one_blas_thread
from whichway.core.progress import Report
from whichway.reading.names import listed
from whichway.reading.options import Missing
from whichway.recording import Recording, as_recording

__all__ = ["RECOMMENDED", "Analysis", "Scan", "Verdict", "analyse"]

MOST_COLUMNS, MOST_VALUES = 200, 10**8

NamedLinks: TypeAlias = Iterable[tuple[Name, Name]]


def analyse(
    data: Any,
    *,
    columns: Sequence[Name] | None = None,
    time: Name | None = None,
    trial: Name | None = None,
    condition: Sequence[Name] | str = (),
    methods: Methods | None = None,
    alpha: float = 0.05,
    control: Literal["familywise", "fdr"] = "familywise",
    pairwise: bool = False,
    forbid: NamedLinks = (),
    require: NamedLinks = (),
    where: Any = None,
    shape: str | None = None,
    missing: Missing = None,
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
    """Find the direct links among some series: which drives which, after how long, and how much.

    Parameters
    ----------
    data
        A DataFrame, a mapping from names to arrays, an xarray Dataset or DataArray, or an array of
        time by channels or of trials by channels by time.
    columns, time, trial, condition
        The columns to analyse, the one that gives the order, the one that labels trials, and any
        measured common drivers to allow for.
    methods
        The indices to run: ids, functions `(x, y) -> (xy, yx)`, `"module:function"`, or a mapping
        from names to those. By default "granger", which stands for the regression test, and
        "te_ksg" unless `nonlinear` is False.
    alpha, control
        "familywise": `alpha` is the chance allowed of claiming any false link. "fdr": it is the
        share of the claimed links that may be false, on average.
    pairwise
        Ask about each pair alone, so that a path through a third series counts as a link.
    forbid, require
        Lists of `(source, target)` that are known to be absent, and present.
    where
        Which rows may be predicted: True or False for each, or the name of such a column. The
        other rows still serve as their past.
    shape, missing
        The table's shape and its codes for a missing value, as in `as_recording`.
    surrogates
        The most surrogates for one test.
    delay, max_delay
        The one delay to try, or the longest. These and the options down to `stride` are chosen
        from the data if they are None. All lengths of time are in rows.
    history, source_history
        How many past samples of the target are allowed for, and how many of the source are used.
    theiler
        Rows this few steps apart are never neighbours.
    trend, season, shifts
        What to allow for: a polynomial's degree, a period, a number of level shifts. 0 means none.
        With `shifts` left open, isolated jumps, joins and the levels of trials are allowed for.
    logarithm
        Whether to take logarithms of the series that are positive throughout.
    difference
        Whether a source's changes stand in for its values.
    nonlinear
        Whether models and links may be nonlinear. False is several times faster.
    stride
        Use every so-manyth row.
    seed
        Fixes every random draw.
    progress
        Called with the targets done and their total.

    Returns
    -------
    Analysis
        Printing it gives the findings. Its `network` has each delay in rows, each effect in the
        series' own units, and each strength in nats.

    References
    ----------
    Granger (1969) and White (1980) for the regression test. Schreiber (2000), Kraskov et al. (2004)
    and Runge (2018) for KSG and its surrogates. Their combination is whichway's own.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.3)
    >>> ww.analyse({"x": x, "y": y}).links
    [('x', 'y')]
    """
    settings = Settings(
        alpha, surrogates, delay, max_delay, history, source_history, theiler, trend, season,
        shifts, logarithm, difference, nonlinear, stride, seed, control, pairwise,
    )  # fmt: skip
    tests = chosen(methods, settings)
    if fixed := [
        one.index.fixed["delay"]
        for one in tests.values()
        if one.index and one.decides and "delay" in one.index.fixed
    ]:
        settings = replace(settings, stride=1, reach=max(fixed))
    condition = [condition] if isinstance(condition, str) else condition
    recording = as_recording(
        data, columns=columns, time=time, trial=trial, condition=condition, where=where,
        shape=shape, missing=missing,
    )  # fmt: skip
    names = [*recording.series, *recording.unusable]
    if not 2 <= len(names) <= MOST_COLUMNS:
        found = f"found {len(names)}" + (f" ({names[0]})" if len(names) == 1 else "")
        said = "".join(f" {note}" for note in recording.notes)
        raise ValueError(f"an analysis takes 2 to {MOST_COLUMNS} series, and {found}.{said}")
    if len(names) * recording.ends[-1] > MOST_VALUES:
        raise ValueError(
            f"an analysis takes {MOST_VALUES:,} values at most; choose fewer columns or rows"
        )
    forbidden, required = _ways("forbid", forbid, names), _ways("require", require, names)
    if both := forbidden & required:
        source, target = (names[place] for place in min(both))
        raise ValueError(f"{source} → {target} is both forbidden and required")
    with one_blas_thread():
        return _analyse(
            recording, tests, forbidden, required, settings, progress or (lambda *_: None)
        )


def _ways(option: str, links: NamedLinks, names: list[Name]) -> set[network.Way]:
    """Check a list of links, and return them by the places of their series."""
    places = {str(name): place for place, name in enumerate(names)}
    found = set()
    for link in links:
        if not isinstance(link, tuple | list) or len(link) != 2 or link[0] == link[1]:
            raise ValueError(f"{option} takes a list of (source, target), and {link!r} is not one")
        if unknown := [name for name in link if str(name) not in places]:
            raise ValueError(
                f"{option}: there is no series {unknown[0]!r}. They are {listed(places, 30)}"
            )
        found.add((places[str(link[0])], places[str(link[1])]))
    return found


def _analyse(
    recording: Recording,
    methods: dict[str, LinkTest],
    forbidden: set[network.Way],
    required: set[network.Way],
    settings: Settings,
    progress: Report,
) -> Analysis:
    data = prepare(recording, settings)
    usable, obstacles = usable_columns(recording, data)
    inferred = network.infer(data, usable, methods, forbidden, required, progress)
    names = [*recording.series, *recording.unusable]
    found = Conclusions(data, inferred, methods, names, obstacles, required, recording.step)
    choices, rows = writeup.choices(data, inferred, usable), found.rows.values()

    notes = list(recording.notes)
    if data.step > 1:
        why = "" if settings.stride else "; smooth series need thinning to show a link"
        notes.append(f"One row in {data.step} was used{why}.")
    if obstacles:
        notes.append("; ".join(obstacles.values()) + ".")
    if inferred.factor:
        notes.append(
            f"One hidden factor moves most series at once: it has {inferred.factor:.0%} of their "
            "innovations' variance. Every link had to show that its source leads, but a factor "
            "that reaches some series later than others still passes for links."
        )
    return Analysis(
        links=[link for verdict in found.verdicts for link in verdict.links],
        same_step=[one.pair for one in found.verdicts if found.rows[one.pair].same_step],
        network=pd.DataFrame(rows),
        table=writeup.table(found),
        verdicts=found.verdicts,
        scans=[scan for scans in found.scans.values() for scan in scans],
        effects=found.effects,
        choices=choices,
        notes=notes,
        recording=recording,
        adjusted={data.names[i]: data.backgrounds[i].adjusted for i in usable},
        clock={data.names[i]: data.explained(i) for i in usable},
        logged=[data.names[i] for i in usable if data.logarithm[i]],
        ends=data.times.ends,
        stride=data.step,
        alpha=settings.alpha,
        control=settings.control,
        pairwise=settings.pairwise,
        tried=found.tried,
        methods=writeup.methods_paragraph(found, choices, len(forbidden)),
    )


def usable_columns(recording: Recording, data: Prepared) -> tuple[list[int], dict[Name, str]]:
    """The places of the series that can be tested, and for each other series why it cannot."""
    reasons, series = dict(recording.unusable), range(len(recording.series))
    exhausted = [i for i in series if data.backgrounds[i].exhausted]
    reasons |= {data.names[i]: "it is nothing but a trend or a cycle" for i in exhausted}
    copies = network.copies(data, [i for i in series if i not in exhausted])
    for copy, original in copies.items():
        reasons[data.names[copy]] = (
            f"it is a copy of {data.names[original]}, or synchronised with it"
        )
    usable = [i for i in series if data.names[i] not in reasons]
    return usable, {name: f"{name} cannot be used: {why}" for name, why in reasons.items()}
