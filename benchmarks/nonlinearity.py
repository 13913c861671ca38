"""How often `smap`, with its defaults, calls a system nonlinear.

Run `python -m benchmarks.nonlinearity`. The test was designed on other systems than these, but for
those that are very smooth or shift.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

import whichway as ww
from benchmarks.timing import header, row

System = Callable[[Generator, int], Any]
_SETTLING = 200


def _driven(noise: np.ndarray, T: int, poles: tuple[float, ...] = (1, -0.6)) -> np.ndarray:
    """A chain of linear series, each driven by the one before it."""
    out = [lfilter([1], poles, noise[0])]
    for own in noise[1:]:
        out.append(lfilter([1], [1, -0.4], own + 0.6 * np.append(0, out[-1][:-1])))
    return np.array(out)[:, -T:]


def _gaussian(random: Generator, T: int, count: int = 2, **more: Any) -> np.ndarray:
    return _driven(random.normal(size=(count, T + _SETTLING)), T, **more)


def _bursts(random: Generator, T: int) -> np.ndarray:
    noise, variance = random.normal(size=(2, T + _SETTLING)), np.ones(2)
    for one in noise.T:
        one *= np.sqrt(variance)
        variance = 0.05 + 0.2 * one**2 + 0.75 * variance
    return _driven(noise, T)


def _holes(random: Generator, T: int) -> np.ndarray:
    out = _gaussian(random, T)
    for series in out:
        for start in random.integers(T, size=T // 30):
            series[start : start + 4] = np.nan
    return out


def _evoked(random: Generator, T: int) -> list:
    response = 4 * np.exp(-(((np.arange(20) - 6) / 2.5) ** 2))
    trials = [_gaussian(random, 20) + response + random.normal(size=(2, 1)) for _ in range(T // 20)]
    return [list(series) for series in zip(*trials, strict=True)]


def _two_cycles(random: Generator, T: int) -> np.ndarray:
    turns = 2 * np.pi * (np.arange(T) / np.array([[6.0], [26.09]]) + random.random((2, 1)))
    noise = random.normal(size=(2, T + _SETTLING))
    noise[0, -T:] += 2 * np.sin(turns).sum(axis=0)
    return _driven(noise, T)


def _levels(random: Generator, T: int) -> np.ndarray:
    cuts = random.integers(T // 5, T - T // 5, (2, 2, 1))
    shifts = random.normal(0, 4, cuts.shape) * (np.arange(T) >= cuts)
    return _gaussian(random, T) + shifts.sum(axis=1)


def _smooth_growth(random: Generator, T: int) -> np.ndarray:
    return np.exp(_gaussian(random, T, poles=tuple(np.poly([0.8] * 4))) / 200)


def _smooth_ringing(random: Generator, T: int) -> np.ndarray:
    out = _gaussian(random, T, 3, poles=tuple(np.convolve([1, -1.8, 0.87], [1, -1.6, 0.64])))
    return np.where(random.random(out.shape) < 0.03, np.nan, out)


def _fitted_to_real_data(random: Generator, T: int) -> np.ndarray:
    """A first-order model of the sardine, anchovy and temperature record, with its own errors."""
    from pyEDM import sampleData

    values = sampleData["sardine_anchovy_sst"].to_numpy()[:, 1:]
    values = values - values.mean(axis=0)
    slopes = np.linalg.lstsq(values[:-1], values[1:])[0]
    out = random.choice(values[1:] - values[:-1] @ slopes, T + _SETTLING)
    for t in range(1, len(out)):
        out[t] += out[t - 1] @ slopes
    return out[-T:].T


def _predator_and_prey(random: Generator, T: int) -> np.ndarray:
    """Ricker's prey with a predator, and noise in their growth."""
    out = np.full((T + _SETTLING, 2), 0.5)
    for t in range(1, len(out)):
        prey, predator = out[t - 1]
        growth = np.array([2.4 * (1 - prey) - 0.4 * predator, 0.8 * prey - 0.8 * predator])
        out[t] = out[t - 1] * np.exp(growth + 0.1 * random.normal(size=2))
    return out[-T:].T


def _observed(values: np.ndarray, random: Generator, share: float) -> np.ndarray:
    return values + share * values.std(axis=1, keepdims=True) * random.normal(size=values.shape)


def _lattice(random: Generator, T: int) -> np.ndarray:
    return np.array(ww.systems.ulam(T, 0.3, seed=int(random.integers(2**31))))


LINEAR: dict[str, System] = {
    "Five series in a chain": lambda r, T: _gaussian(r, T, 5),
    "A lightly damped oscillator": lambda r, T: _gaussian(r, T, poles=(1, -1.5, 0.94)),
    "The same alone, with m by simplex": lambda r, T: _gaussian(r, T, 1, poles=(1, -1.5, 0.94)),
    "Very smooth": lambda r, T: _gaussian(r, T, poles=(1, -2.55, 2.1675, -0.614125)),
    "Observation noise": lambda r, T: _observed(_gaussian(r, T, poles=(1, -0.95)), r, 0.5),
    "Skewed noise": lambda r, T: _driven(r.exponential(size=(2, T + _SETTLING)), T),
    "Bursts of noise (GARCH)": _bursts,
    "Poisson counts of a log-linear process": lambda r, T: r.poisson(np.exp(_gaussian(r, T) / 2)),
    "Runs of missing samples": _holes,
    "Trials with levels and an evoked response": _evoked,
    "Forced by two cycles": _two_cycles,
    "A shift of level": lambda r, T: _gaussian(r, T) + 4 * (np.arange(T) > T / 3),
    "Levels of each series' own": _levels,
    "Exponentials of smooth series": _smooth_growth,
    "A smooth ringing, with gaps": _smooth_ringing,
    "Fitted to real data, with its errors": _fitted_to_real_data,
}
NONLINEAR: dict[str, System] = {
    "Predator and prey near their equilibrium": _predator_and_prey,
    "Ulam lattice, with noise of 0.5 SD": lambda r, T: _observed(_lattice(r, T), r, 0.5),
}


def run(runs: int = 200, lengths: tuple[int, ...] = (60, 300)) -> None:
    header("System", *(f"T = {T}" for T in lengths))
    for name, system in (LINEAR | NONLINEAR).items():
        try:
            row(name, *(f"{_rate(system, T, runs):.1%}" for T in lengths))
        except ImportError as error:
            row(name, *[f"needs {error.name}"] * len(lengths))


def _rate(system: System, T: int, runs: int) -> float:
    """The share of runs in which any target is called nonlinear."""
    claims = 0
    for seed in range(runs):
        series = system(np.random.default_rng([seed, T]), T)
        data = {f"s{i}": one for i, one in enumerate(series)}
        claims += ww.smap(data, time="none", missing="none", seed=seed).nonlinear.any().item()
    return claims / runs


if __name__ == "__main__":
    run()
