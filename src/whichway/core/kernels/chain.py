"""The few least of many distances, kept sorted in each lane with no branch."""

from whichway.core.arrays import Array
from whichway.core.compiled import inline
from whichway.core.kernels.lanes import Lanes, least, load, most, store


@inline
def push_four(best: Array, begin: int, end: int, a: Lanes, b: Lanes, c: Lanes, d: Lanes) -> None:
    """Sort four more distances into the lines of `best` from `begin` to `end`."""
    for level in range(begin, end):
        kept = load(best, (level, 0))
        kept, a = least(a, kept), most(a, kept)
        kept, b = least(b, kept), most(b, kept)
        kept, c = least(c, kept), most(c, kept)
        kept, d = least(d, kept), most(d, kept)
        store(best, (level, 0), kept)
