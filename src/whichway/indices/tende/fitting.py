"""Training one link on all folds side by side, and keeping what did best on the held-out rows."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import jax
import numpy as np

from whichway.core.arrays import Array
from whichway.indices.tende import denoising, gaussian, network
from whichway.indices.tende.link import Link
from whichway.indices.tende.network import BATCH, STEPS_PER_CALL, WIDTH, Training
from whichway.indices.tende.rows import Split, padded

_CHECKS = 10
# A network that is no better than its start after this many checks is given up.
_PATIENCE = 3
_JOINT_WIDTH = 64


class Draws(NamedTuple):
    """The randomness of one call's training steps."""

    rows: Array
    noise: Array
    clock: Array
    code: Array


class Scores(NamedTuple):
    """A link's variant, KL form and loss gap on each row, from the fold that held it out.

    `learned` says whether a network beat the linear model, and `sharpness` how many times narrower
    than that model's its Gaussian is.
    """

    value: Array
    kl: Array
    gap: Array
    learned: bool
    sharpness: float


class Trainer:
    """Fits links of `channels` channels. They share their batches, which saves drawing them."""

    def __init__(
        self, split: Split, channels: int, steps: int, variant: str, skip: str, seed: int
    ) -> None:
        self._split, self._channels, self._variant, self._skip = split, channels, variant, skip
        self._seed, self._rates = seed, network.rates(steps)
        self._held = [np.flatnonzero(~train) for train in split.train]
        longest = max(map(len, self._held))
        self._batches = np.stack([network.in_batches(padded(h, longest)) for h in self._held], 1)
        self._draws = cache(self._draw)

    def fit(self, link: Link, number: int) -> Scores:
        """Train the link's networks, and integrate their scores."""
        random = np.random.default_rng([self._seed, 2, number])
        width = WIDTH if self._channels == 1 else _JOINT_WIDTH
        link, sharpness, reshaped = jax.device_put(link), 1.0, False
        if self._skip == "auto":
            state = gaussian.untrained(link, width, random)
            weights, _, reshaped = self._best(
                state,
                link,
                gaussian.train,
                lambda weights, rows, i: gaussian.evaluate(weights, link, rows)[0][..., None],
            )
            if reshaped:
                link, sharpness = self._reshaped(link, weights)
        probes = [denoising.probes(random, self._channels) for _ in self._batches]
        _, found, denoised = self._best(
            denoising.untrained(link, width, random),
            link,
            denoising.train,
            lambda weights, rows, i: denoising.integrate(
                weights, link, rows, probes[i], self._variant
            ),
        )
        return Scores(found[:, 1], found[:, 2], found[:, 3], reshaped or denoised, sharpness)

    def _draw(self, call: int) -> Draws:
        random, shape = np.random.default_rng([self._seed, 1, call]), (STEPS_PER_CALL, BATCH)
        return network.single(
            Draws(
                np.stack([network.batches(random, train) for train in self._split.train], axis=1),
                random.standard_normal((STEPS_PER_CALL, self._channels, BATCH)),
                random.standard_normal(shape),
                random.integers(denoising.codes(self._variant), size=shape),
            )
        )

    def _best(
        self,
        state: Training,
        link: Link,
        train: Callable[..., Training],
        measure: Callable[..., Any],
    ) -> tuple[Any, Array, bool]:
        """The weights with the best held-out likelihood, their measures, and if training won.

        `measure(weights, rows, i)` gives folds by rows by measures; the likelihood comes first.
        """

        def held_out(weights: Any) -> Array:
            parts = [measure(weights, rows, i) for i, rows in enumerate(self._batches)]
            by_fold = np.concatenate(parts, axis=1)
            out = np.empty((len(self._split.stretch), by_fold.shape[2]))
            for held, values in zip(self._held, by_fold, strict=True):
                out[held] = values[: len(held)]
            return out

        start = best = state.average, held_out(state.average)
        calls = np.arange(len(self._rates))
        for check, part in enumerate(np.array_split(calls, min(_CHECKS, len(calls))), 1):
            for call in part:
                state = train(state, link, self._draws(call), self._rates[call])
            now = held_out(state.average)
            if now[:, 0].mean() > best[1][:, 0].mean():
                best = state.average, now
            if best is start and check == _PATIENCE:
                break
        gain = best[1][:, 0] - start[1][:, 0]
        won = gain.mean() > self._split.error(gain)
        return *(best if won else start), bool(won)

    def _reshaped(self, link: Link, weights: Any) -> tuple[Link, float]:
        """The link with the learned Gaussian model in place of the linear one."""
        folds, n = self._split.train.shape
        parts = [
            gaussian.evaluate(weights, link, np.tile(rows, (folds, 1)))[1]
            for rows in network.in_batches(np.arange(n))
        ]
        made, before = np.concatenate(parts, axis=1)[:, :n], np.asarray(link.model)
        model = np.stack([padded(fold[:, :3]) for fold in made])
        narrower = before[:, :n, 2] - made[:, :, 2] - made[:, :, 3]
        return link._replace(model=jax.device_put(model)), float(np.exp(narrower.mean()))
