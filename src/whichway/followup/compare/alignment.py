"""Preparing all recordings alike.

A choice that each made for itself would follow its length, and so could differ between groups. So
the scale, the stride and the shared `patterns` are settled for all together. And no correction
removes every bias that depends on length, so where the groups' lengths differ, longer recordings
are also cut into pieces as long as the shorter ones. What is compared then has the same bias.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from whichway.analysis import sampling, usable_columns
from whichway.analysis.autoregression import z_scores
from whichway.analysis.background import NOTHING_LEFT
from whichway.analysis.clock import Clock, Times
from whichway.analysis.observations import observed
from whichway.analysis.preparation import Prepared, prepare
from whichway.analysis.settings import Settings
from whichway.core.arrays import Array
from whichway.core.parallel import spread
from whichway.followup import trialwise
from whichway.followup.compare import curves
from whichway.followup.compare.patterns import less_course, own_clock, shared_cycles, without_course
from whichway.followup.compare.study import FEWEST_ROWS, Member
from whichway.inference.leastsquares import orthonormal, residual
from whichway.reading.names import listed

# So many trials, or recordings, have a mean course that is worth subtracting. With so many
# trials, a recording's own course is clear enough to show their gains without the others' help.
_FOR_A_COURSE, _FOR_A_CLEAR_COURSE = 5, 15
# Lengths within this factor of each other have much the same bias.
_ALIKE = 1.1
# Chance finds a trend in a smaller share of the recordings than this.
_TRENDING = 0.3
# What other recordings follow may take one column for this many rows.
_ROWS_PER_COLUMN = 10
# The kind of curve is chosen on so many recordings at most, evenly spaced.
_MOST_ASKED = 10


class Aligned(NamedTuple):
    """A piece of a recording: its series and conditions by time, less the columns `clock`.

    A series that it lacks or cannot use is all NaN. `sharing` recordings gave the course that was
    subtracted from it, or else that is 0. It is `levelled` if its trials had levels or gains.
    If it has no `curves`, by series, feature and time, they are those of its `values`.
    """

    values: Array
    clock: Array
    times: Times
    where: Array
    sharing: int
    levelled: bool = False
    curves: Array | None = None


def aligned(
    members: Sequence[Member], names: Sequence[Hashable], settings: Settings
) -> tuple[list[list[Aligned]], int, list[str]]:
    """Each recording whole and then any pieces; the stride of all; and notes on what was done."""
    # A short record of rare events may have none at all. It then tells of no link.
    live = [any(name in one.recording.series for name in names) for one in members]
    found, stride, notes = _alike(list(compress(members, live)), names, settings)
    own, count = iter(found), len(found[0][0].values)

    def blank(member: Member) -> list[Aligned]:
        times = Times(sampling.thin(Times(member.recording.ends, None), stride)[1], None)
        ones = np.ones((1, times.length))
        return [Aligned(np.full((count, times.length), np.nan), ones, times, ones[0] > 0, 0)]

    out = [next(own) if used else blank(one) for one, used in zip(members, live, strict=True)]
    for place, name in enumerate(names):
        absent = (np.isnan(whole.values[place]).all() for whole, *_ in out)
        if lacking := [one.name for one, gone in zip(members, absent, strict=True) if gone]:
            notes.append(
                f"{name} is missing, constant, a copy, or all clock or course in {listed(lacking)}."
            )
    return out, stride, notes


def _alike(
    members: Sequence[Member], names: Sequence[Hashable], settings: Settings
) -> tuple[list[list[Aligned]], int, list[str]]:
    recordings = [
        replace(one, series={name: one.series[name] for name in names if name in one.series})
        for one in (member.recording for member in members)
    ]
    rows = max(int(one.ends[-1]) for one in recordings) * len(names)
    # With no shifts to look for, preparing does not yet seek the clock.
    first = [prepare(one, replace(settings, shifts=0)) for one in recordings]
    positive = all(np.nanmin(v) > 0 for one in recordings for v in one.series.values())
    log = positive and bool(np.mean([one.logarithm[0] for one in first]) > 0.5)
    stride = int(np.median([one.step for one in first]))
    settled = replace(settings, logarithm=log, stride=stride)
    prepared = [
        replace(
            data
            if (data.step, data.logarithm[0]) == (stride, log)
            else prepare(one, replace(settled, shifts=0)),
            settings=settled,
        )
        for one, data in zip(recordings, first, strict=True)
    ]
    notes = ["Logarithms were taken."] * log + [f"One row in {stride} was used."] * (stride > 1)

    groups: dict[str, list[int]] = {}
    for place, one in enumerate(members):
        groups.setdefault(one.group, []).append(place)
    recorded, sharing, courses = list(prepared), [0] * len(members), []
    for group, places in groups.items():
        few = [place for place in places if len(prepared[place].times.ends) < _FOR_A_CLEAR_COURSE]
        if len(few) >= _FOR_A_COURSE and (left := without_course([prepared[i] for i in few])):
            notes.append(f"The course that the recordings of {group} share was subtracted.")
            courses.append(few)
            for place, data in zip(few, left, strict=True):
                prepared[place], sharing[place] = data, len(few)
    length = _common_length([[prepared[i].times.length for i in one] for one in groups.values()])
    levelled = [False] * len(members)

    def examined(place: int) -> tuple[Prepared, list[int], list[Prepared]]:
        data = trialwise.levelled(joined := prepared[place].at_joins(), always=True)[0]
        levelled[place] = data is not joined
        usable = [i for i in usable_columns(recordings[place], data)[0] if i not in data.common]
        return data, usable, _whole_and_pieces(data, length)

    found = spread(examined, range(len(members)), rows=rows)
    cycles = shared_cycles([(own_clock(data), data.times.length) for data, _, _ in found])
    # A trend of a higher degree is as often a slow series' own drift, and would bias the others.
    trending = np.mean([data.clock.degree > 0 for data, _, _ in found]) > _TRENDING
    shared = Clock(int(trending), cycles=tuple(cycles))
    if phrases := shared.phrases(stride):
        notes.append(f"Allowed for in every recording with room for it: {listed(phrases)}.")
    if any(len(data.times.ends) >= _FOR_A_COURSE for data, _, _ in found):
        notes.append("The course that a recording's trials share was subtracted.")
    if any(len(pieces) > 1 for *_, pieces in found):
        notes.append(f"Longer recordings were compared in pieces of {length * stride:,} rows.")
    everything = [*names, *recordings[0].conditions]
    out = [
        [Aligned(*_adjusted(piece, usable, everything, shared), count, flag) for piece in pieces]
        for (_, usable, pieces), count, flag in zip(found, sharing, levelled, strict=True)
    ]
    followed = np.array([_follows_a_pattern(whole) for whole, *_ in out])
    if settings.nonlinear is not False and any(
        followed[one].mean() > 0.5 for one in groups.values()
    ):
        out = _with_recorded_curves(out, recorded, courses, everything, length)
    return out, stride, notes


def _follows_a_pattern(one: Aligned) -> bool:
    return bool(one.sharing) or len(one.clock) > 1 or len(one.times.ends) > 1


def _with_recorded_curves(
    out: list[list[Aligned]], recorded: list[Prepared],
    courses: list[list[int]], names: Sequence[Hashable], length: int,
) -> list[list[Aligned]]:  # fmt: skip
    """Give all the `curves` of their `recorded` values, if those predict better.

    They go the way that the series went. Each of `courses` lists recordings that shared one.
    """
    taken: dict[int, Prepared] = {}
    for few in courses:
        given = [curves.as_series(recorded[place]) for place in few]
        taken |= zip(few, without_course(given) or given, strict=True)

    def curves_in(place: int, size: int) -> list[Array]:
        data = taken[place] if place in taken else curves.as_series(recorded[place])
        data = replace(data, times=(whole := out[place][0]).times)
        if whole.levelled:
            data = trialwise.levelled(data, always=True)[0]
        alike = zip(_whole_and_pieces(data, size), out[place], strict=False)
        return [curves.without_clock(part, names, one.clock) for part, one in alike]

    def curved(place: int) -> list[Aligned]:
        pairs = zip(out[place], curves_in(place, length), strict=True)
        return [one._replace(curves=own) for one, own in pairs]

    asked = list(enumerate(whole for whole, *_ in out))[:: -(-len(out) // _MOST_ASKED)]
    trial = [(one.values, curves_in(i, one.times.length)[0], one.times) for i, one in asked]
    if not curves.predict_better(trial):
        return out
    return spread(curved, range(len(out)), rows=length * len(names))


def _common_length(lengths: Sequence[Sequence[int]]) -> int:
    """The median length of the shortest group or, if the groups' are alike, the longest of all."""
    medians = [np.median(one) for one in lengths]
    return int(min(medians)) if max(medians) > _ALIKE * min(medians) else max(map(max, lengths))


def _whole_and_pieces(data: Prepared, length: int) -> list[Prepared]:
    """A recording and, if it is longer, pieces of about `length` rows that cover it.

    Pieces may overlap, and keep trials whole if those fit. The trials' course is subtracted first.
    """
    times, raw, count = data.times, data.raw, len(data.times.ends)
    whole, settings = data, replace(data.settings, shifts=0) if count > 1 else data.settings
    if count >= _FOR_A_COURSE:
        raw = [less_course(one, times) for one in raw]
        whole = replace(data, raw=raw, settings=settings)
    if times.length <= _ALIKE * length:
        return [whole]

    def covering(total: int, size: int) -> list[tuple[int, int]]:
        if total <= _ALIKE * size:
            return [(0, total)]
        starts = np.linspace(0, total - size, int(np.ceil(total / size)))
        return [(int(start), int(start) + size) for start in starts.round()]

    edges = np.append(0, times.ends)
    if times.length / count < length:
        size = round(length * count / times.length)
        spans = [(edges[first], edges[last]) for first, last in covering(count, size)]
    else:
        within = zip(edges, times.lengths, strict=False)
        spans = [(at + a, at + b) for at, own in within for a, b in covering(own, length)]

    def piece(start: int, stop: int) -> Prepared:
        ends = np.append(times.ends[(times.ends > start) & (times.ends < stop)], stop) - start
        own = Times(ends, None if times.dates is None else times.dates[start:stop])
        series = [one[start:stop].copy() for one in raw]
        for one in (one for one in series if np.nan_to_num(one).any()):
            # A value stands out more often in a short recording, and so it must in a piece.
            one[~observed(one, own.positions)[0]] = np.nan
        return replace(data, raw=series, times=own, where=data.where[start:stop], settings=settings)

    return [whole, *(piece(a, b) for a, b in spans if b - a >= FEWEST_ROWS // 2)]


def _adjusted(
    piece: Prepared, usable: list[int], names: Sequence[Hashable], shared: Clock
) -> tuple[Array, Array, Times, Array]:
    times, clock = piece.times, own_clock(piece)
    # Columns are counted on a single row, and each cycle's once.
    row = Times(np.array([1]), None)
    width = cache(lambda cycle: len(row.waves(cycle)))
    for part in (Clock(shared.degree), *(Clock(cycles=(one,)) for one in shared.cycles)):
        more = clock.joined(part, times.length)
        count = len(row.columns(replace(more, cycles=()))) + sum(map(width, more.cycles))
        if count * _ROWS_PER_COLUMN <= times.length:
            clock = more
    columns, values = times.columns(clock), np.full((len(names), times.length), np.nan)
    for i in (*usable, *piece.conditions):
        series, seen = z_scores(piece.raw[i]), ~np.isnan(piece.raw[i])
        left = residual(series[seen], orthonormal(columns[:, seen]))
        # A condition that is all clock or course is allowed for already.
        if left.any() and left.var() > NOTHING_LEFT:
            values[names.index(piece.names[i]), seen] = left
    return values, columns, times, piece.where
