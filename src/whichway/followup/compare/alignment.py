"""Preparing all recordings alike.

A choice that each made for itself would follow its length, and so could differ between groups. So
the scale, the stride and the shared `patterns` are settled for all together. And no correction
removes every bias that depends on length, so where the groups' lengths differ, longer recordings
are cut into pieces as long as the shorter ones. All estimates then have the same bias.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whichway.analysis import _usable
from whichway.analysis.autoregression import z_scores
from whichway.analysis.background import NOTHING_LEFT
from whichway.analysis.clock import Clock, Times
from whichway.analysis.observations import observed
from whichway.analysis.preparation import Prepared, prepare
from whichway.analysis.settings import Settings
from whichway.core.arrays import Array
from whichway.core.parallel import spread
from whichway.followup import trialwise
from whichway.followup.compare.patterns import less_course, shared_cycles, without_course
from whichway.followup.compare.study import FEWEST_ROWS, Member
from whichway.inference.leastsquares import orthonormal, residual
from whichway.reading.names import listed

# So many trials, or recordings, have a mean course that is worth subtracting. With so many
# trials, a recording's own course is clear enough to show their gains without the others' help.
_FOR_A_COURSE, _FOR_A_CLEAR_COURSE = 5, 15
# Lengths within this factor of each other have much the same bias.
_ALIKE = 1.1
# What other recordings follow may take one column for this many rows.
_ROWS_PER_COLUMN = 10


class Aligned(NamedTuple):
    """A piece of a recording: its series and conditions by time, less the columns `clock`.

    A series that it lacks or cannot use is all NaN. `sharing` recordings gave the course that was
    subtracted from it, or else that is 0. It is `levelled` if its trials had levels or gains.
    """

    values: Array
    clock: Array
    times: Times
    where: Array
    sharing: int
    levelled: bool = False


def aligned(
    members: Sequence[Member], names: Sequence[Hashable], settings: Settings
) -> tuple[list[list[Aligned]], int, list[str]]:
    """Each recording's pieces, the stride that they share, and notes on what was done."""
    recordings = [
        replace(one, series={name: one.series[name] for name in names if name in one.series})
        for one in (member.recording for member in members)
    ]
    rows = max(int(one.ends[-1]) for one in recordings) * len(names)
    # With no shifts to look for, preparing does not yet seek the clock.
    first = [prepare(one, replace(settings, shifts=0)) for one in recordings]
    positive = all(np.nanmin(v) > 0 for one in recordings for v in one.series.values())
    log = positive and bool(np.mean([one.logarithm[0] for one in first]) > 0.5)
    if settings.logarithm and not positive:
        raise ValueError("logarithm needs every series to be positive in every recording")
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

    sharing = [0] * len(members)
    for group in dict.fromkeys(one.group for one in members):
        few = [
            place
            for place, one in enumerate(members)
            if one.group == group and len(prepared[place].times.ends) < _FOR_A_CLEAR_COURSE
        ]
        if len(few) >= _FOR_A_COURSE and (left := without_course([prepared[i] for i in few])):
            notes.append(f"The course that the recordings of {group} share was subtracted.")
            for place, data in zip(few, left, strict=True):
                prepared[place], sharing[place] = data, len(few)
    length = _common_length(members, [one.times.length for one in prepared])
    levelled = [False] * len(members)

    def examined(place: int) -> tuple[Prepared, list[int], list[Prepared]]:
        data = trialwise.levelled(joined := prepared[place].at_joins(), always=True)[0]
        levelled[place] = data is not joined
        usable = [i for i in _usable(recordings[place], data)[0] if i not in data.common]
        return data, usable, _pieces(data, length)

    found = spread(examined, range(len(members)), rows=rows)
    cycles = shared_cycles([(data.clock, data.times.length) for data, _, _ in found])
    degrees = sorted(piece.clock.degree for *_, pieces in found for piece in pieces)
    # Chance finds a slight trend in some of many recordings, but a high degree in few.
    shared = Clock(degrees[-max(2, len(degrees) // 4)], cycles=tuple(cycles))
    if phrases := shared.phrases(stride):
        notes.append(f"Allowed for in every recording with room for it: {listed(phrases)}.")
    if any(len(data.times.ends) >= _FOR_A_COURSE for data, _, _ in found):
        notes.append("The course that a recording's trials share was subtracted.")
    if any(len(pieces) > 1 for *_, pieces in found):
        notes.append(f"Longer recordings were measured in pieces of {length * stride:,} rows.")
    everything = [*names, *recordings[0].conditions]
    out = [
        [Aligned(*_adjusted(piece, usable, everything, shared), count, flag) for piece in pieces]
        for (_, usable, pieces), count, flag in zip(found, sharing, levelled, strict=True)
    ]
    for place, name in enumerate(names):
        absent = (all(np.isnan(one.values[place]).all() for one in pieces) for pieces in out)
        if lacking := [one.name for one, gone in zip(members, absent, strict=True) if gone]:
            notes.append(
                f"{name} is missing, constant, a copy, or all clock or course in {listed(lacking)}."
            )
    return out, stride, notes


def _common_length(members: Sequence[Member], lengths: Sequence[int]) -> int:
    """The median length of the shortest group or, if the groups' are alike, the longest of all."""
    groups = np.array([one.group for one in members])
    medians = [np.median(np.compress(groups == one, lengths)) for one in np.unique(groups)]
    return int(min(medians)) if max(medians) > _ALIKE * min(medians) else max(lengths)


def _pieces(data: Prepared, length: int) -> list[Prepared]:
    """Pieces of about `length` rows that cover a recording. They may overlap.

    Trials stay whole if they fit, and the course that they share is subtracted first.
    """
    times, raw, count = data.times, data.raw, len(data.times.ends)
    if count >= _FOR_A_COURSE:
        raw = [less_course(one, times) for one in raw]
    elif times.length <= _ALIKE * length:
        return [data]

    def covering(whole: int, size: int) -> list[tuple[int, int]]:
        if whole <= _ALIKE * size:
            return [(0, whole)]
        starts = np.linspace(0, whole - size, int(np.ceil(whole / size)))
        return [(int(start), int(start) + size) for start in starts.round()]

    edges = np.append(0, times.ends)
    if times.length / count < length:
        size = round(length * count / times.length)
        spans = [(edges[first], edges[last]) for first, last in covering(count, size)]
    else:
        within = zip(edges, times.lengths, strict=False)
        spans = [(at + a, at + b) for at, own in within for a, b in covering(own, length)]
    settings = replace(data.settings, shifts=0) if count > 1 else data.settings

    def piece(start: int, stop: int) -> Prepared:
        ends = np.append(times.ends[(times.ends > start) & (times.ends < stop)], stop) - start
        own = Times(ends, None if times.dates is None else times.dates[start:stop])
        series = [one[start:stop] for one in raw]
        if len(spans) > 1:
            # A value stands out more often in a short recording, and so it must in a piece.
            series = [
                np.where(observed(one, own.positions)[0], one, np.nan)
                if np.nan_to_num(one).any()
                else one
                for one in series
            ]
        return replace(data, raw=series, times=own, where=data.where[start:stop], settings=settings)

    return [piece(a, b) for a, b in spans if b - a >= min(FEWEST_ROWS // 2, times.lengths.max())]


def _adjusted(
    piece: Prepared, usable: list[int], names: Sequence[Hashable], shared: Clock
) -> tuple[Array, Array, Times, Array]:
    times, clock = piece.times, piece.clock
    for part in (Clock(shared.degree), *(Clock(cycles=(one,)) for one in shared.cycles)):
        more = clock.joined(part, times.length)
        if len(times.columns(more)) * _ROWS_PER_COLUMN <= times.length:
            clock = more
    columns, values = times.columns(clock), np.full((len(names), times.length), np.nan)
    for i in (*usable, *piece.conditions):
        series, seen = z_scores(piece.raw[i]), ~np.isnan(piece.raw[i])
        left = residual(series[seen], orthonormal(columns[:, seen]))
        # A condition that is all clock or course is allowed for already.
        if left.any() and left.var() > NOTHING_LEFT:
            values[names.index(piece.names[i]), seen] = left
    return values, columns, times, piece.where
