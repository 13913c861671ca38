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
            times: dict[int, list[float]] = {1: [], 2: []}
            values = set()
            # In turns, so that a slow spell of the machine falls on both alike.
            for count in (1, 2) * 5:
                with threads(count):
                    seconds, value = best(partial(index, *pair), 0.2)
                times[count].append(seconds)
                values.add(repr(value))
            if len(values) > 1:
                raise SystemExit(f"{name} depends on the threads: {values}")
            one, two = map(min, times.values())
            cells += [duration(one), f"{one / two:.2f}×"]
        row(name, *cells)
