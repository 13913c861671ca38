"""A recording's series as empirical dynamic modelling takes them: as given, but for their scale."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from whichway.core.arrays import Array
from whichway.core.embedding import trial_of
from whichway.core.series import prepare
from whichway.followup import results
from whichway.indices._dimension import Dimension
from whichway.indices.simplex import simplex
from whichway.reading.names import listed
from whichway.recording import Recording


class Series:
    """The series and then the conditions, standardised, in `channels[channel, sample]`.

    The first `count` are series. `means` and `spreads` give all their own units back.
    """

    def __init__(self, recording: Recording, method: str, least: int) -> None:
        self.recording, self.count = recording, len(recording.series)
        unused = [f"{name} cannot be used: {why}." for name, why in recording.unusable.items()]
        self.notes = [*recording.notes, *unused]
        if self.count < least:
            said = "".join(f" {note}" for note in self.notes)
            raise ValueError(
                f"{method} takes {least} or more series, and found {self.count}.{said}"
            )
        given = recording.series | recording.conditions
        self.names, self.values = list(given), np.array(list(given.values()))
        self.length = int(recording.ends[-1])
        self.channels: Array = np.empty(self.values.shape)
        prepare("a series", self.values, True, 0.0, 0, self.channels)
        # Going back from the extremes takes no squares, which could overflow.
        low, high = (extreme.reduce(self.values, axis=1) for extreme in (np.fmin, np.fmax))
        least_z, most_z = (extreme.reduce(self.channels, axis=1) for extreme in (np.fmin, np.fmax))
        self.spreads = np.where(high > low, high - low, 1) / np.where(
            high > low, most_z - least_z, 1
        )
        self.means = low - least_z * self.spreads

    def places(self, option: str, names: Any) -> list[int]:
        """The channels of a name or of several; of every series for None."""
        if names is None:
            return list(range(self.count))
        known = {str(name): place for place, name in enumerate(self.names[: self.count])}
        one = str(names) in known or isinstance(names, str) or not isinstance(names, Iterable)
        asked = list(dict.fromkeys(map(str, [names] if one else names)))
        reasons = {str(name): why for name, why in self.recording.unusable.items()}
        reasons |= dict.fromkeys(map(str, self.recording.conditions), "it is a condition")
        for name in asked:
            if name in reasons:
                raise ValueError(f"{option}: {name} cannot be used: {reasons[name]}")
            if name not in known:
                raise ValueError(
                    f"{option}: there is no series {name!r}. They are {listed(known, 30)}"
                )
        if not asked:
            raise ValueError(f"{option} must name at least one series")
        return [known[name] for name in asked]

    def trials(self, channel: int) -> list[Array]:
        return np.split(self.channels[channel], self.recording.ends[:-1])

    def dimensions(self, m: Dimension, tau: int, horizon: int, theiler: int) -> list[int]:
        """For each channel, `m`, or what simplex finds; 1 where it finds nothing."""
        if m != "auto":
            return [int(m)] * len(self.channels)
        return [
            simplex(self.trials(channel), tau=tau, horizon=horizon, theiler=theiler).m or 1
            for channel in range(len(self.channels))
        ]

    def labels(self, places: range | list[int]) -> list:
        everyone = results.labels(self.names[: self.count])
        return [everyone[place] for place in places]

    def times(self) -> dict[str, Any]:
        """The coordinates along `time`: the recording's own, or else each trial's rows from 0."""
        ends, samples = self.recording.ends, np.arange(self.length)
        trials, time = trial_of(samples, ends), self.recording.time
        found = {"time": samples - np.append(0, ends)[trials] if time is None else time}
        return found | ({"trial": ("time", trials)} if len(ends) > 1 else {})
