"""Time whichway, beside whichever peers are installed, and print Markdown tables."""

import argparse
import os
import platform

from benchmarks import (
    analysis,
    authors,
    discrete,
    edm,
    entropies,
    followups,
    grid,
    headline,
    interrupts,
    nonlinearity,
    peers,
    spectral,
    spectral_errors,
    startup,
    tende,
    threads,
)
from benchmarks.timing import YARDSTICK_THEN, yardstick

SUITES = {
    "headline": headline.run,
    "peers": peers.run,
    "discrete": discrete.run,
    "entropies": entropies.run,
    "edm": edm.run,
    "spectral": spectral.run,
    "followups": followups.run,
    "authors": authors.run,
    "threads": threads.run,
    "analysis": analysis.run,
    "tende": tende.run,
    "startup": startup.run,
    "interrupts": interrupts.run,
    "scaling": grid.scaling,
    "dimensions": grid.dimensions,
    "largest": grid.largest,
}
# These are long, so they run only on request.
EXTRA = {
    "grid": grid.everything,
    "peers_on_all_cores": peers.on_all_cores,
    "nonlinearity": nonlinearity.run,
    "spectral_errors": spectral_errors.run,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    names = ", ".join(SUITES | EXTRA)
    parser.add_argument(
        "suites", nargs="*", help=f"any of {names}; by default all but the last {len(EXTRA)}"
    )
    chosen = parser.parse_args().suites or list(SUITES)
    if unknown := set(chosen) - set(SUITES | EXTRA):
        parser.error(f"no suite {unknown.pop()!r}; choose from {names}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}.")
    print(f"Yardstick: {yardstick() * 1e3:.1f} ms (baselines: {YARDSTICK_THEN * 1e3:.1f} ms).")
    for name in chosen:
        print(f"\n## {name}\n")
        (SUITES | EXTRA)[name]()
