"""The rows of an S-map: each time's state, and the future of each target."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.embedding import Rows, history


class Library(NamedTuple):
    """The rows that some targets share.

    Row i has the state `states[:, i]` at the sample `samples[i]`, and is followed by
    `futures[target, i]`. `times` keeps the trials apart for a Theiler window.
    """

    targets: list[int]
    states: Array
    futures: Array
    samples: Array
    times: Array


@dataclass(frozen=True)
class Layout:
    """Which samples make a row.

    The state has the latest `m[c]` samples of each channel c, `tau` apart. `where` marks the
    samples that may be predicted.
    """

    m: list[int]
    tau: int
    horizon: int
    theiler: int
    ends: Array
    where: Array | None

    @property
    def coordinates(self) -> list[tuple[int, int]]:
        """The channel of each coordinate of the state, and how many steps back it lies."""
        return [(c, back * self.tau) for c, length in enumerate(self.m) for back in range(length)]

    @property
    def least_rows(self) -> int:
        """With fewer, some fit would have no more rows than coefficients."""
        return sum(self.m) + 3 + 2 * self.theiler

    @property
    def most_tested_rows(self) -> int:
        """A fit costs the square of its rows, so the test thins a longer record to so many."""
        return max(2000, 2 * self.least_rows)

    def libraries(self, channels: Array, targets: list[int], most: int) -> Iterator[Library]:
        """Group the targets by their complete rows, of which up to `most` are kept, evenly."""
        state = [(range(c, c + 1), history("m", m, self.tau)[::-1]) for c, m in enumerate(self.m)]
        groups: dict[bytes, list[int]] = {}
        for target in targets:
            groups.setdefault(np.isnan(channels[target]).tobytes(), []).append(target)
        for group in groups.values():
            futures = [(range(target, target + 1), [self.horizon]) for target in group]
            rows = Rows(channels, [*state, *futures], self.ends)
            kept = np.arange(rows.n)
            if self.where is not None:
                kept = kept[self.where[rows.samples + self.horizon]]
            if len(kept) > most:
                kept = kept[np.arange(most) * len(kept) // most]
            columns, size = rows.columns.take(kept, axis=1), sum(self.m)
            yield Library(
                group, columns[:size], columns[size:], rows.samples[kept], rows.times[kept]
            )
