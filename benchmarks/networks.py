"""Score whichway beside PCMCI+ on stored networks, and time it beside PCMCI, on one thread.

    uv run --group peers python -m benchmarks.networks FOLDER [PATTERN ...]

The folder holds `<name>.csv.gz`, with a header and a column for each series, and `<name>.links`,
with a line `source,target` for each true link, by column from 0.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import whichway as ww
from benchmarks.timing import best, duration, header, row
from whichway.studies.networks import ours, pcmci
from whichway.studies.networks.scoring import scores
from whichway.systems.networks import Links, linear

MAX_DELAY = 5
METHODS = {
    "whichway, FDR": partial(ours.links, control="fdr"),
    "whichway, familywise": ours.links,
    "PCMCI+": pcmci.links_plus,
}


def _undirected(links: Links) -> Links:
    return {(min(link), max(link)) for link in links if link[0] != link[1]}


def accuracy(files: list[Path]) -> None:
    """F1 of the lagged and same-step links together, whatever their direction."""
    header("File", "Series", "Rows", *METHODS)
    families: dict[str, list[list[float]]] = {}
    for path in files:
        name, series = path.name.removesuffix(".csv.gz"), pd.read_csv(path).to_numpy(float)
        listed = np.loadtxt(path.with_name(f"{name}.links"), int, delimiter=",", ndmin=2)
        true = _undirected(set(map(tuple, listed.tolist())))
        found = (method(series, max_delay=MAX_DELAY, same_step=True) for method in METHODS.values())
        f1 = [scores(_undirected(links), true)["f1"] for links in found]
        families.setdefault(name.rpartition("_")[0] or name, []).append(f1)
        row(name, str(series.shape[1]), f"{len(series):,}", *(f"{one:.2f}" for one in f1))
    for family, values in families.items():
        row(f"Mean of {family}", "", "", *(f"{one:.3f}" for one in np.mean(values, axis=0)))


def speed() -> None:
    """The linear analysis and PCMCI with partial correlation, on linear networks."""
    header("Series", "Rows", "`analyse(nonlinear=False)`", "PCMCI", "Ratio")
    for size, T in ((5, 500), (10, 500), (10, 2000), (20, 500)):
        series = linear(T, size).series
        own, peer = (
            best(partial(method, series, max_delay=MAX_DELAY), 2.0, 1)[0]
            for method in (partial(ours.links, nonlinear=False, control="fdr"), pcmci.links)
        )
        row(str(size), f"{T:,}", duration(own), duration(peer), f"{peer / own:.1f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.networks",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("folder", type=Path, nargs="?", help="without it, only the timings")
    parser.add_argument("patterns", nargs="*", default=["*"], help="names such as 'netsim_*'")
    given = parser.parse_args()
    ww.set_threads(1)
    with threadpool_limits(1):
        if given.folder:
            files = {path for one in given.patterns for path in given.folder.glob(f"{one}.csv.gz")}
            if not files:
                parser.error(f"no .csv.gz file in {given.folder} matches")
            accuracy(sorted(files))
            print()
        speed()
