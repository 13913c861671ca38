"""Spectral Granger causality for all pairs, beside the peers. CPU time on one thread."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import permutations
from pathlib import Path

import numpy as np
from scipy.signal import lfilter
from threadpoolctl import threadpool_limits

import whichway as ww
from benchmarks.timing import best, duration, fresh_process, header, row, threads

# Trials, channels and rows, and the delay of the links.
JOBS = [(10, 2, 200, 2), (100, 8, 500, 2), (100, 8, 500, 5), (100, 8, 500, 10), (100, 32, 500, 2)]
LARGEST = 1, 64, 10**6, 5
RHYTHM, COUPLING = [1, -0.5, 0.3], 0.3
# The multitaper peer's time and accuracy both rise with this; 3 is its default.
HALF_BANDWIDTHS = 1, 3


def pairs(trials: int, channels: int, rows: int, delay: int) -> np.ndarray:
    """Each even channel drives the next, so pairwise and conditional spectra are the same."""
    random, out = np.random.default_rng(0), np.empty((trials, channels, rows))
    for channel in range(0, channels, 2):
        noise = random.normal(size=(2, trials, rows + 50))
        source = lfilter([1], RHYTHM, noise[0])
        target = lfilter([1], RHYTHM, COUPLING * np.roll(source, delay, -1) + noise[1])
        out[:, channel], out[:, channel + 1] = source[:, 50:], target[:, 50:]
    return out


def error(frequencies: np.ndarray, first_link: np.ndarray) -> float:
    """The root mean square distance from the closed form."""
    power = abs(np.polyval(RHYTHM[::-1], np.exp(-2j * np.pi * frequencies))) ** -2.0
    return float(np.sqrt(np.nanmean((first_link - np.log1p(COUPLING**2 * power)) ** 2)))


def ours(data: np.ndarray) -> float:
    found = ww.spectral(data)
    return error(found["frequency"].values, found["granger"].values[0, 1])


def multitaper(half_bandwidth: int, data: np.ndarray) -> float:
    from spectral_connectivity import Connectivity, Multitaper

    tapered = Multitaper(data.transpose(2, 0, 1), 1, half_bandwidth)
    found = Connectivity.from_multitaper(tapered)
    return error(found.frequencies, found.pairwise_spectral_granger_prediction()[0, :, 1, 0])


@np.errstate(divide="ignore")
def mne(data: np.ndarray) -> float:
    from mne_connectivity import spectral_connectivity_epochs

    indices = np.array(list(permutations(range(data.shape[1]), 2))).T[..., None]
    found = spectral_connectivity_epochs(
        data, method="gc", indices=tuple(indices), sfreq=1.0, mode="fourier", fmin=0.0,
        gc_n_lags=12, verbose="error",
    )  # fmt: skip
    return error(np.array(found.freqs), found.get_data()[0])


TOOLS: dict[str, Callable[[np.ndarray], float]] = {
    "whichway": ours,
    **{f"spectral_connectivity, NW = {k}": partial(multitaper, k) for k in HALF_BANDWIDTHS},
    "mne-connectivity": mne,
}


def _timed(tool: str, job: tuple[int, int, int, int], repeats: int) -> tuple[str, float]:
    """In a process of its own: the least time with the error, and the peak of memory in GiB."""
    call = partial(TOOLS[tool], pairs(*job))
    try:
        # The first call imports, compiles or warms up.
        TOOLS[tool](pairs(*JOBS[0]))
    except ImportError:
        return "-", 0
    with threads(1), threadpool_limits(1):
        seconds, off = best(call, 0, repeats, time.process_time)
    return f"{duration(seconds)} ({off:.3f})", resource.getrusage(
        resource.RUSAGE_SELF
    ).ru_maxrss / 2**20


def _command(job: tuple[int, int, int, int]) -> str:
    def children() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "data.npy"), pairs(*job))
        command = [sys.executable, "-m", "whichway", "spectral", str(path)]
        call = partial(subprocess.run, command, check=True, capture_output=True)
        return duration(best(call, 0, 2, children)[0])


def run() -> None:
    """Each side has a process that no other has touched, and the same number of repeats."""
    print("Each time is followed by the error of one link's spectrum.\n")
    header("Trials × channels × rows, lags", *TOOLS, "`whichway spectral`")
    with ExitStack() as stack:
        processes = {tool: stack.enter_context(fresh_process()) for tool in TOOLS}
        for job in JOBS:
            repeats = 5 if job[1] <= 8 else 2
            cells = [
                processes[tool].submit(_timed, tool, job, repeats).result()[0] for tool in TOOLS
            ]
            row("{} × {} × {:,}, {}".format(*job), *cells, _command(job))
    with fresh_process() as process:
        cell, peak = process.submit(_timed, "whichway", LARGEST, 1).result()
    row("{} × {} × {:,}, {}".format(*LARGEST), cell, *"-" * len(TOOLS))
    print(f"\nThe last row's peak memory, with its data, was {peak:.1f} GiB.")


if __name__ == "__main__":
    run()
