"""The series from which the scenarios of both questions are built."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from whichway.core.arrays import Array

_BURN = 100


def pair(
    random: Generator, shape: int | tuple[int, int], coupling: Any = 0.0, memory: Any = 0.5,
    delay: int = 1, spread: Any = 1.0, through: Callable[[Array], Array] = np.positive,
    tails: float = 0,
) -> Array:  # fmt: skip
    """An autoregression x, and another, y, that it drives `through` some function.

    `shape` is a length, or trials and their length. `coupling` may vary along time, and `memory`
    and `spread` by series too. With `tails`, the noise is Student's with so many degrees.
    """
    wanted = (2, *np.atleast_1d(shape))

    def burnt(values: Any) -> Array:
        whole = np.broadcast_to(values, wanted)
        return np.concatenate([whole[..., :1].repeat(_BURN, axis=-1), whole], axis=-1)

    spreads, memories = burnt(spread), burnt(memory)
    size = spreads.shape
    noise = np.asarray(random.standard_t(tails, size) if tails else random.normal(size=size))
    x = remembering(noise[0] * spreads[0], memories[0])
    drive = burnt(coupling)[1] * through(np.roll(x, delay, axis=-1))
    return np.array([x, remembering(noise[1] * spreads[1] + drive, memories[1])])[..., _BURN:]


def remembering(inputs: Array, memory: Array) -> Array:
    """A first-order autoregression whose weight may vary along time."""
    out, factor, step = inputs.copy(), memory.copy(), 1
    while step < out.shape[-1]:
        out[..., step:] += factor[..., step:] * out[..., :-step]
        factor[..., step:] = factor[..., step:] * factor[..., :-step]
        step *= 2
    return out


def season(random: Generator, length: int, period: float, size: float) -> Array:
    """One cycle of a random phase, which reaches y two steps after x."""
    turns = (np.arange(length) - np.array([[0], [2]])) / period + random.random()
    return size * (np.sin(2 * np.pi * turns) + 0.4 * np.cos(4 * np.pi * turns))


def evoked(random: Generator, trials: int, length: int, gains: float = 0.0) -> Array:
    """A response that reaches y three steps after x. Its size varies by trial with sd `gains`."""
    time = (np.arange(length) - 0.4 * length - np.array([[0], [3]])) / 5
    wave = 4 * np.exp(-(time**2) / 2) * np.cos(time)
    return wave[:, None] * random.normal(1, gains, (trials, 1))


def mixed(random: Generator, length: int) -> Array:
    """Two mixtures of two independent signals."""
    return np.array([[1, 0.5], [0.3, 1]]) @ pair(random, length, memory=[[0.9], [0.2]])


def events(random: Generator, length: int, chance: Any, passed: float = 0.0) -> Array:
    """Two series of 0 and 1. The share `passed` of the events in x cause one in y two steps on."""
    x, y = random.random((2, length)) < chance
    return 1.0 * np.array([x, y | np.roll(x, 2) & (random.random(length) < passed)])


def forced(random: Generator, length: int, coupling: float) -> Array:
    """Two chaotic Ricker populations in one season, seen with noise. x holds y back."""
    pushes = season(random, length + _BURN, 12, 0.4) + 0.02 * random.normal(
        size=(2, length + _BURN)
    )
    out, rates = random.uniform(0.3, 0.7, pushes.shape), np.array([[2.9, 0], [coupling, 2.7]])
    for t in range(1, length + _BURN):
        out[:, t] = out[:, t - 1] * np.exp(rates.diagonal() - rates @ out[:, t - 1] + pushes[:, t])
    return out[:, _BURN:] + 0.04 * random.normal(size=(2, length))


def named(series: Array) -> dict[str, Any]:
    """Series by time, or by trials and time, as data."""
    return {
        name: one if one.ndim == 1 else list(one) for name, one in zip("xyz", series, strict=False)
    }
