"""One pair of series to estimate: how it is made, and its true transfer entropy."""

import math
from typing import NamedTuple

import numpy as np

from whichway import systems
from whichway.core.arrays import Pair

SANTA_FE = "santa_fe"


class Simulated(NamedTuple):
    """A run of a system. With several `channels`, `layout` is redundant, stacked or rotated."""

    system: str
    coupling: float
    T: int
    run: int
    channels: int = 1
    layout: str = "scalar"

    def series(self) -> Pair:
        system = systems.SYSTEMS[self.system]
        pair = systems.stacked(system, self.T, self.coupling, copies=self._copies, seed=self.run)
        pair = systems.redundant(*pair, extra=self.channels - self._copies, seed=self.run)
        return systems.rotated(*pair, seed=self.run) if self.layout == "rotated" else pair

    @property
    def truth(self) -> tuple[float, float]:
        return systems.true_transfer_entropy(self.system, self.coupling, copies=self._copies)

    @property
    def _copies(self) -> int:
        return 1 if self.layout == "redundant" else self.channels


class Recorded(NamedTuple):
    """A run on Santa Fe B, in which x is breathing and y is heart rate."""

    source_history: int
    target_history: int
    shifted: bool
    run: int

    def series(self, recording: Pair, direction: str) -> Pair:
        """The recording, with the source of `direction` shifted in a circle if that is asked."""
        x, y = recording
        if not self.shifted:
            return x, y
        # Far from both ends, so that no lag of the real link survives.
        shift = np.random.default_rng(self.run).integers(len(x) // 4, 3 * len(x) // 4)
        return (np.roll(x, shift), y) if direction == "xy" else (x, np.roll(y, shift))

    @property
    def truth(self) -> tuple[float, float]:
        return math.nan, math.nan


Case = Simulated | Recorded
