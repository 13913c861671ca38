"""The recordings of a comparison: their groups, their names and the series that they share."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from whichway.analysis import MOST_COLUMNS, MOST_VALUES
from whichway.reading.names import listed
from whichway.recording import Recording, as_recording

ONE_GROUP = "all"
FEWEST_ROWS = 40
"""A recording is fitted in halves, and each needs rows enough for a few columns."""
MOST_RECORDINGS, MOST_GROUPS = 10**4, 20
_MOST_NOTES = 8


class Member(NamedTuple):
    """One recording. Those of one `subject` are paired, if the groups are."""

    name: str
    group: str
    subject: Hashable
    recording: Recording


def members(groups: Any, paired: bool, arranging: Mapping[str, Any]) -> list[Member]:
    """Read what `compare` was given."""
    if isinstance(groups, list | tuple):
        groups = {ONE_GROUP: groups}
    if not isinstance(groups, Mapping) or not groups:
        raise ValueError(
            "compare takes a list of recordings, or a mapping from each group's name to its list"
        )
    if len({str(name) for name in groups}) < len(groups) or len(groups) > MOST_GROUPS:
        raise ValueError(f"compare takes {MOST_GROUPS} groups at most, with distinct names")
    named = {str(group): _by_subject(group, given) for group, given in groups.items()}
    if not 2 <= (count := sum(map(len, named.values()))) <= MOST_RECORDINGS:
        raise ValueError(f"compare takes 2 to {MOST_RECORDINGS:,} recordings, not {count:,}")
    if paired:
        _check_pairs(named)
    uses = Counter(str(subject) for given in named.values() for subject in given)
    found = []
    for group, given in named.items():
        own = isinstance(groups[next(key for key in groups if str(key) == group)], Mapping)
        for subject, data in given.items():
            name = str(subject) if own and uses[str(subject)] == 1 else f"{group} {subject}"
            try:
                recording = data if isinstance(data, Recording) else as_recording(data, **arranging)
            except (ValueError, TypeError) as error:
                raise ValueError(f"recording {name}: {error}") from error
            found.append(Member(name, group, subject, recording))
    return found


def _by_subject(group: Hashable, given: Any) -> Mapping[Hashable, Any]:
    if not isinstance(given, list | tuple | dict) or not len(given):
        kind = "an empty one" if isinstance(given, list | tuple | dict) else type(given).__name__
        raise ValueError(
            f"the group {group} must be a list of recordings, or a dict of them by subject, and "
            f"not {kind}"
        )
    return given if isinstance(given, dict) else dict(enumerate(given, 1))


def _check_pairs(groups: Mapping[str, Mapping[Hashable, Any]]) -> None:
    if len(groups) < 2:
        raise ValueError("paired needs two or more groups")
    everyone = {subject: None for given in groups.values() for subject in given}
    for group, given in groups.items():
        if lacking := [subject for subject in everyone if subject not in given]:
            raise ValueError(
                f"paired groups need the same subjects, and {group} lacks {listed(lacking)}"
            )


def shared_series(recordings: Sequence[Recording]) -> list[Hashable]:
    """The series that more than half of the recordings have, in the order of their columns."""
    having = Counter(name for one in recordings for name in (*one.series, *one.unusable))
    usable = {name for one in recordings for name in one.series}
    return [
        name for name, count in having.items() if 2 * count > len(recordings) and name in usable
    ]


def misfits(recordings: Sequence[Recording], logarithm: bool | None) -> dict[int, str]:
    """For each recording that cannot be compared with most of the others, the reason."""
    names, steps = shared_series(recordings), Counter(one.step for one in recordings if one.step)
    usual, found = max(steps, key=steps.__getitem__, default=""), {}
    for place, one in enumerate(recordings):
        usable = [name for name in names if name in one.series]
        if len(usable) + sum(name in one.unusable for name in names) < 2:
            found[place] = (
                "it needs two of the series that most recordings have "
                f"({listed(names) or 'there are none'}), and has {listed(one.series) or 'none'}"
            )
        elif one.ends[-1] < FEWEST_ROWS:
            found[place] = f"it has {one.ends[-1]} rows, and {FEWEST_ROWS} are needed"
        elif one.step not in ("", usual):
            found[place] = f"its step is {one.step}, and that of most recordings is {usual}"
        elif logarithm and (low := [name for name in usable if np.nanmin(one.series[name]) <= 0]):
            found[place] = f"logarithms were asked for, and {low[0]} is not positive throughout"
    return found


def checked(found: Sequence[Member], logarithm: bool | None) -> list[Hashable]:
    """The series to compare, or an error that names the first recording that does not fit."""
    recordings = [one.recording for one in found]
    for place, why in misfits(recordings, logarithm).items():
        raise ValueError(f"recording {found[place].name}: {why}")
    names = shared_series(recordings)
    if (
        len(names) > MOST_COLUMNS
        or len(names) * sum(one.ends[-1] for one in recordings) > MOST_VALUES
    ):
        raise ValueError(
            f"compare takes {MOST_COLUMNS} series and {MOST_VALUES:,} values at most; choose fewer "
            "columns or rows"
        )
    return names


def notes(found: Sequence[Member], names: Sequence[Hashable]) -> Iterable[str]:
    """What was noticed in reading the recordings, and the series that only some have."""
    said: dict[str, list[str]] = {}
    for one in found:
        for note in one.recording.notes:
            said.setdefault(note, []).append(one.name)
    for note, whose in sorted(said.items(), key=lambda one: -len(one[1]))[:_MOST_NOTES]:
        yield note if len(whose) == len(found) else f"{listed(whose, 3)}: {note}"
    if len(said) > _MOST_NOTES:
        yield f"There are {len(said) - _MOST_NOTES:,} more notes on single recordings."
    if rare := {name: None for one in found for name in one.recording.series if name not in names}:
        yield f"Left out, as half of the recordings or more lack them: {listed(rare)}."
