"""Nearest-neighbour information terms of a pair's embeddings, for `te_ksg` and `ctir`."""

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.embedding import Rows, step
from whichway.core.kernels.ksg import Ksg
from whichway.core.kernels.strips import suborder
from whichway.core.results import need_rows


class Information:
    """The checked options of the KSG estimator. All terms share one sort of each channel."""

    def __init__(self, k: int, margin: float, theiler: int) -> None:
        margin = checks.real("margin", margin, zero=True)
        self._ksg = Ksg(checks.whole("k", k), margin, step("theiler", theiler, 0))
        self._orders: dict[int, Array] = {}

    def local(self, rows: Rows, given: range, stop: int) -> tuple[Array, Array]:
        """Local I(columns before `given`; those from there to `stop` | `given`), and their rows."""
        need_rows(rows.n, self._ksg.k + 1 + 2 * self._ksg.theiler)

        def sorter(column: int, listed: Array) -> Array:
            channel, offset = rows.taps[column].tolist()
            if channel not in self._orders:
                self._orders[channel] = np.argsort(rows.channels[channel])
            return suborder(self._orders[channel], rows.samples, listed, offset - rows.back)

        return self._ksg.local(rows.columns[:stop], given, rows.times, sorter)
