"""The false links of `spectral`: `python -m benchmarks.spectral_errors [runs] [seed]`."""

import sys
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import signal

import whichway as ww
from benchmarks.timing import header, row
from whichway.studies.calibration.scenarios import SCENARIOS

CHAIN = np.diag([True, True, False], k=1)
NONE = np.zeros((4, 4), bool)
FORK = np.outer([1, 0, 0, 0], [0, 1, 1, 0]) > 0


def simulate(lags: np.ndarray, errors: np.ndarray, burn: int = 200) -> np.ndarray:
    """Trials by channels by time, from lag by target by source and time by trials by channels."""
    values = errors.astype(float)
    for t in range(len(lags), len(values)):
        values[t] += np.einsum("lij,lkj->ki", lags, values[t - len(lags) : t][::-1])
    return values[burn:].transpose(1, 2, 0).copy()


def rhythms(random: Generator, count: int = 4, radius: tuple = (0.5, 0.9)) -> np.ndarray:
    """The lags of unlinked series that each ring at a frequency of their own."""
    size, angle = random.uniform(*radius, count), random.uniform(0.1, 2, count)
    return np.array([np.diag(2 * size * np.cos(angle)), np.diag(-(size**2))])


def chain(random: Generator, trials: int = 1, rows: int = 1000, errors: Any = None) -> np.ndarray:
    """0 drives 1, which drives 2, and 3 stands apart."""
    lags = rhythms(random)
    lags[0] += 0.4 * CHAIN.T
    return simulate(lags, (errors or random.normal)(size=(rows + 200, trials, 4)))


def apart(random: Generator, rows: int, count: int = 4, **options: Any) -> np.ndarray:
    return simulate(rhythms(random, count, **options), random.normal(size=(rows + 200, 1, count)))


def wave(random: Generator, rows: int, frequency: float, trials: int = 1) -> np.ndarray:
    """One wave, with a phase for each trial and a delay and a size for each series."""
    phases = random.random((trials, 1, 1)) + random.random((4, 1))
    return random.uniform(1, 4, (4, 1)) * np.sin(2 * np.pi * (frequency * np.arange(rows) + phases))


def evoked(random: Generator, sizes: float = 0, jitter: float = 0) -> np.ndarray:
    time = np.arange(100) - random.uniform(30, 50, (4, 1)) - random.normal(0, jitter, (30, 1, 1))
    size = 10 * random.normal(1, sizes, (30, 1, 1))
    return chain(random, 30, 100) + size * np.exp(-((time / 6) ** 2)) * np.cos(time / 3)


def components(random: Generator, trials: int = 60, rows: int = 150) -> np.ndarray:
    """An early sharp wave and a late slow one, each with its own size, latency and width."""
    values = chain(random, trials, rows)
    for at, width, jitter in ((35, 4, 1.5), (80, 14, 7)):
        time = np.arange(rows) - at - random.uniform(0, 8, (4, 1))
        time = (time - random.normal(0, jitter, (trials, 1, 1))) / width
        time *= random.lognormal(0, 0.15, (trials, 1, 1))
        size = random.normal(0, 8, (4, 1)) * random.lognormal(0, 0.4, (trials, 1, 1))
        values += size * np.exp(-(time**2))
    return values


def bursts(random: Generator) -> np.ndarray:
    """A rhythm that comes at one time in each trial, but in any phase."""
    time = np.arange(200) - random.uniform(90, 100, (4, 1))
    phases = 2 * np.pi * random.random((50, 1, 1))
    return chain(random, 50, 200) + 6 * np.exp(-((time / 20) ** 2)) * np.cos(0.7 * time + phases)


def blinks(random: Generator) -> np.ndarray:
    """A response that dies away slowly, in one trial of four."""
    time = np.maximum(np.arange(120) - random.uniform(30, 36, (4, 1)), 0) / 8
    size = 30 * (random.random((80, 1, 1)) < 0.25) * random.uniform(0.3, 1, (4, 1))
    return chain(random, 80, 120) + size * time * np.exp(-time)


def harmonics(random: Generator) -> np.ndarray:
    hum = sum(4 / k * wave(random, 100, 0.12 * k, 150) for k in (1, 2, 3))
    return chain(random, 150, 100) + hum + random.normal(0, 3, (150, 4, 1))


def shifts(random: Generator, count: int, rows: int = 1000, share: float = 1) -> np.ndarray:
    sizes = random.normal(0, 4, (4, count)) * (random.random((4, count)) < share)
    steps = np.arange(rows) >= random.integers(30, rows - 30, (count, 1))
    return chain(random, rows=rows) + sizes @ steps


def curves(random: Generator, curve: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """0 drives 1 and, two steps later, 2 through a curve."""
    driver, *noise = apart(random, 1003, radius=(0.3, 0.7))[0]
    effect = curve(driver / driver.std())
    effect *= 1.5 / effect.std()
    return np.array(
        [driver[3:], effect[2:-1] + noise[0][3:], effect[:-3] + noise[1][3:], noise[2][3:]]
    ).T


def scenario(name: str) -> Callable[[Generator], np.ndarray]:
    return lambda random: np.transpose(SCENARIOS[name].make(random))


def pink(random: Generator) -> np.ndarray:
    spectrum = np.fft.rfft(random.normal(size=(4, 4000))) / np.sqrt(np.arange(1, 2002))
    return np.fft.irfft(spectrum)[:, :2000].T


def volatile(random: Generator) -> np.ndarray:
    spread = np.exp(signal.lfilter([0.2], [1, -0.97], random.normal(size=1200)))[:, None, None]
    return chain(random, errors=lambda size: spread * random.normal(size=size))


def walks(random: Generator, memory: float) -> np.ndarray:
    steps = random.normal(size=(700, 1, 4)) + 0.7 * random.normal(size=(700, 1, 1))
    return simulate(memory * np.eye(4)[None], steps)


def mixed(random: Generator) -> np.ndarray:
    return random.normal(size=(4, 6)) @ apart(random, 2000, 6)


def gaps(random: Generator) -> np.ndarray:
    return np.where(random.random((1, 4, 2000)) < 0.03, np.nan, chain(random, rows=2000))


def filtered(random: Generator) -> np.ndarray:
    return signal.filtfilt(*signal.butter(4, 0.5), apart(random, 2000))


def trends(random: Generator) -> np.ndarray:
    return chain(random) + random.normal(0, 8, (4, 2)) @ np.linspace(0, 1, 1000) ** np.c_[1:3]


KINDS: dict[str, tuple[Callable[[Generator], np.ndarray], np.ndarray]] = {
    "Four unlinked rhythms, 100 rows": (lambda r: apart(r, 100), NONE),
    "16 unlinked rhythms": (lambda r: apart(r, 1000, 16), np.zeros((16, 16), bool)),
    "Sharp rhythms": (lambda r: apart(r, 1000, radius=(0.98, 0.999)), NONE),
    "Low-pass filtered, 2,000 rows": (filtered, NONE),
    "1/f noise, 2,000 rows": (pink, NONE),
    "Counts with rhythmic rates": (
        lambda r: r.poisson(np.exp(0.3 * apart(r, 1000))).astype(float),
        NONE,
    ),
    "Random walks with correlated steps, 500 rows": (lambda r: walks(r, 1), NONE),
    "The same with a root of 0.97": (lambda r: walks(r, 0.97), NONE),
    "Four mixtures of six rhythms, 2,000 rows": (mixed, NONE),
    "A chain": (chain, CHAIN),
    "with heavy tails (t, 2.5 df)": (
        lambda r: chain(r, errors=lambda size: r.standard_t(2.5, size)),
        CHAIN,
    ),
    "with skewed errors": (lambda r: chain(r, errors=r.lognormal), CHAIN),
    "with one volatility": (volatile, CHAIN),
    "with trends": (trends, CHAIN),
    "with a season": (lambda r: chain(r) + wave(r, 1000, r.uniform(0.01, 0.2)), CHAIN),
    "with 3% gaps, 2,000 rows": (gaps, CHAIN),
    "in 100 trials of 12": (lambda r: chain(r, 100, 12), CHAIN),
    "in 100 trials of 25, each with a level": (
        lambda r: chain(r, 100, 25) + r.normal(0, 3, (100, 4, 1)),
        CHAIN,
    ),
    "in 30 trials of 100, with an evoked response": (evoked, CHAIN),
    "the same, varying by 30% in size": (lambda r: evoked(r, sizes=0.3), CHAIN),
    "the same, varying by 2 rows in latency": (lambda r: evoked(r, jitter=2), CHAIN),
    "in 300 trials of 64, with mains hum": (
        lambda r: chain(r, 300, 64) + wave(r, 64, 0.2, 300),
        CHAIN,
    ),
    "in 30 trials of 200, with mains hum": (
        lambda r: chain(r, 30, 200) + wave(r, 200, 0.2, 30),
        CHAIN,
    ),
    "with three unmarked shifts": (lambda r: shifts(r, 3), CHAIN),
    "Ten recordings joined with no mark": (scenario("hidden_trials"), NONE[:2, :2]),
    "A common driver that acts through its magnitude": (lambda r: curves(r, np.abs), FORK),
    "Rössler drives Lorenz": (scenario("rossler_to_lorenz"), CHAIN[:2, :2]),
    # No rule was tuned to those that follow.
    "Unseen: two waves of varying size, latency and width": (components, CHAIN),
    "Unseen: bursts of any phase": (bursts, CHAIN),
    "Unseen: a response in one trial of four": (blinks, CHAIN),
    "Unseen: hum with harmonics, and levels": (harmonics, CHAIN),
    "Unseen: six shifts in some series, 3,000 rows": (lambda r: shifts(r, 6, 3000, 0.6), CHAIN),
    "Unseen: a common driver that saturates": (lambda r: curves(r, lambda z: np.tanh(3 * z)), FORK),
    "Unseen: a common driver beyond a threshold": (
        lambda r: curves(r, lambda z: np.maximum(z - 0.5, 0)),
        FORK,
    ),
}


def run(runs: int = 400, seed: int = 7, only: str = "") -> None:
    header("Data", "A false link", "Without the guard", "True links found")
    for name, (make, true) in KINDS.items():
        if only not in name:
            continue
        shares = []
        for number in range(runs):
            data = make(np.random.default_rng([seed, number, zlib.crc32(name.encode())]))
            found = ww.spectral(data, frequencies=2)
            link, doubtful = found.link.values.any(-1), found.mixed.values.any(-1)
            right = link[true].mean() if true.any() else np.nan
            shares.append((link[~true].any(), (link | doubtful)[~true].any(), right))
        row(name, *("-" if np.isnan(one) else f"{one:.1%}" for one in np.mean(shares, axis=0)))


if __name__ == "__main__":
    run(*map(int, sys.argv[1:3]), *sys.argv[3:])
