"""One call at T = 10⁵ on one thread and on two."""

from functools import partial

from benchmarks.series import INDICES, KINDS
from benchmarks.timing import best, duration, header, row, threads


def run() -> None:
    kinds = {kind: KINDS[kind](10**5) for kind in ("smooth", "noisy")}
    header(
        "Index", *(f"{kind}: {what}" for kind in kinds for what in ("one thread", "gain on two"))
    )
    for name, index in INDICES.items():
        cells = []
        for pair in kinds.values():
            with threads(1):
                one, alone = best(partial(index, *pair))
            with threads(2):
                two, together = best(partial(index, *pair))
            if repr(alone) != repr(together):
                raise SystemExit(f"{name} depends on the threads: {alone} and {together}")
            cells += [duration(one), f"{one / two:.2f}×"]
        row(name, *cells)
