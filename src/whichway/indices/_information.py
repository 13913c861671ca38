"""Nearest-neighbour information terms of a pair's embeddings, for `te_ksg` and `ctir`."""

from collections.abc import Hashable

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.embedding import SOURCE, Rows, step
from whichway.core.kernels import presorted
from whichway.core.kernels.abreast import MOST_ROWS, mean_terms
from whichway.core.kernels.axis import Axis
from whichway.core.kernels.boxes import Axes
from whichway.core.kernels.bundles import search_tree
from whichway.core.kernels.ksg import Ksg
from whichway.core.kernels.tree import Tree
from whichway.core.results import need_rows
from whichway.core.series import Surrogates
from whichway.indices._bivariate import Bivariate


class Information:
    """The checked options of the KSG estimator. All terms share one sort of each channel."""

    def __init__(
        self, pair: Bivariate, k: int, margin: float, theiler: int, algorithm: int = 1
    ) -> None:
        margin, kind = checks.real("margin", margin, zero=True), Ksg
        if checks.whole("algorithm", algorithm, 1, 2) == 2:
            if margin:
                raise ValueError(
                    "margin needs algorithm=1: the second counts up to its box's faces"
                )
            from whichway.core.kernels.ksg2 import Ksg2

            kind = Ksg2
        self._ksg = kind(checks.whole("k", k), margin, step("theiler", theiler, 0))
        self._pair = pair

    def local(
        self, rows: Rows, given: range, stop: int, made: dict[Hashable, Axis] | None = None
    ) -> tuple[Array, Tree]:
        """Local I(columns before `given`; those from there to `stop` | `given`), in tree order."""
        need_rows(rows.n, self._ksg.k + 1 + 2 * self._ksg.theiler)
        axis = sorted_columns(self._pair, rows, made)
        times = rows.times if self._ksg.theiler else None
        if not presorted.fits(stop, rows.n):
            tree = search_tree(rows.columns[:stop])
            return self._ksg.local(tree, given, times, axis), tree
        axes = [axis(column) for column in range(stop)]
        tree = presorted.PresortedTree(axes)
        return self._ksg.local(tree, given, times, axes.__getitem__), tree

    def abreast(self, rows: Rows, given: range, surrogates: Surrogates) -> bool:
        """Estimate all the surrogates at once, if that is quicker. The source follows `given`."""
        pair = self._pair
        if not self._ksg.k + 2 * self._ksg.theiler < rows.n <= pair.length <= MOST_ROWS:
            return False
        sources = pair.for_each_x(rows, SOURCE)
        found = mean_terms(self._ksg, rows.columns[: given.stop], given.start, sources, rows.times)
        surrogates.values = [] if found is None else found.tolist()
        return found is not None


def sorted_columns(pair: Bivariate, rows: Rows, made: dict[Hashable, Axis] | None = None) -> Axes:
    """They are kept with the pair, or only as long as `made` if that is given."""
    taps, pattern = rows.taps.tolist(), rows.pattern

    def make(channel: int, offset: int) -> Axis:
        values = rows.channels[channel]
        sorting = pair.once(channel, ("sorting", channel), values.argsort)
        return Axis(values, sorting, offset, rows.numbers, rows.n)

    def axis(column: int) -> Axis:
        channel, offset = taps[column]
        key = channel, offset, pattern
        if made is None or pair.repeats(channel):
            return pair.once(channel, key, lambda: make(channel, offset))
        if key not in made:
            made[key] = make(channel, offset)
        return made[key]

    return axis
