"""What one recording says of each link.

Whether a link exists is asked of the target's partial correlations with the source's innovations,
which keep their level however slow the source is. But a correlation also grows with whatever else
drives the source. So how large a link is, is read from its coefficients in the target's model, in
standard deviations of the two series' innovations. Those depend on no other link, and on no gain.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.followup.compare.innovations import innovations
from whichway.followup.compare.measures import FITS, HALVES, measured, variances
from whichway.followup.compare.models import Column, Laid
from whichway.followup.parts import lag_matrix

# Halves alternate in blocks of at most this many rows, and each fit needs so many rows to spare.
_LONGEST_BLOCK, _SPARE_ROWS = 50, 8
_CHUNK_CELLS = 2**22


class Estimates(NamedTuple):
    """By source and target. The first five have a last axis of `measures`.

    `links` are made of correlations, and `effects` of coefficients where the model has any. Each
    has its sampling variance, or noise.
    `leads` measures how far the cross-correlation is from symmetric, as `links` does with lines,
    and `together` is the strength of the dependence within one step. `gains` are what the model
    loses without the source, in nats, or 0 if it has none of it. `rows` are each target's.
    """

    links: Array
    effects: Array
    link_noise: Array
    effect_noise: Array
    leads: Array
    together: Array
    gains: Array
    rows: Array


def estimates(
    laid: Laid, models: Sequence[Sequence[Column]], delays: range, effects_only: bool = False
) -> Estimates:
    """Fit each target's model to one recording. What cannot be estimated is NaN."""
    timeline, count, width = laid.timeline, len(models), laid.features.shape[1]
    counted = np.cumsum(np.isfinite(laid.recording.values).any(axis=0) & laid.recording.where)
    late = counted > counted[-1] / 2
    new = innovations(laid, models, late)
    terms, halved, seen = (
        lag_matrix(one.reshape(-1, one.shape[-1]), laid.reach, delays)
        for one in (new.whole, new.halved, np.isfinite(new.own))
    )
    cells, clock = _cells(laid, late), timeline.vector(laid.recording.clock)
    r, effects = np.full((2, len(FITS), count, count, len(delays), width), np.nan)
    spreads, gains = np.full((len(FITS), count), np.nan), np.zeros((count, count))
    chosen: dict[tuple[Column, int], tuple[Array, float]] = {}
    masks = np.array([laid.rows(target, columns) for target, columns in enumerate(models)], float)
    designs = [[(target, 0, 0), *columns] for target, columns in enumerate(models)]
    # Targets are taken a few at a time, which shares the gathering of the terms among them.
    most = len(clock) + max(map(len, designs))
    batch = max(_CHUNK_CELLS // (most * max(timeline.size, terms.shape[1])), 1)
    for first in range(0, count, batch):
        targets = range(first, min(first + batch, count))
        blocks = [
            np.concatenate([[laid.column(*one) for one in designs[target]], clock]) * masks[target]
            for target in targets
        ]
        products, sizes, known = _sums(
            np.concatenate(blocks), masks[targets], (terms, halved), seen, cells
        )
        crosses = np.split(products, np.cumsum([len(one) for one in blocks])[:-1], axis=1)
        for place, target in enumerate(targets):
            parts = [blocks[place][:, rows] for rows in cells]
            grams = np.tensordot(FITS, [one @ one.T for one in parts], 1)
            rows = FITS @ [masks[target, one].sum() for one in cells]
            shape = len(FITS), -1, len(delays), count, width
            cross, size = crosses[place].reshape(shape), sizes[:, place].reshape(shape)
            share = known[:, place].reshape(*shape[:-1], 1) / np.maximum(rows, 1)[:, *[None] * 4]
            owners = np.array([one.series for one in models[target]] + [-1] * len(clock))
            fit = _fit(grams, cross, size, share, rows)
            r[:, :, target] = effects[:, :, target] = fit.r
            # A half with few events can be fitted exactly, and so give no unit for an effect.
            spreads[:, target] = np.maximum(fit.spread, fit.spread[0] / 2)
            for column, slope, doubt in zip(models[target], fit.slopes.T, fit.doubts, strict=False):
                if column.series < count and column.series != target and column.delay in delays:
                    chosen[column, target] = slope, doubt
            for source in () if effects_only else {*owners.tolist()} & {*range(count)} - {target}:
                kept, own = np.flatnonzero(np.append(True, owners != source)), [source]
                without = _fit(
                    grams[:, kept][:, :, kept], cross[:, kept][:, :, :, own], size[:, :, :, own],
                    share[:, :, :, own], rows,
                )  # fmt: skip
                r[:, own, target] = without.r
                gains[source, target] = np.log(without.spread[0] / fit.spread[0])
    # With no link, a correlation has this variance whatever the distribution of the two series.
    noise = np.array([r[0] != 0] * 2) / np.maximum(masks.sum(axis=1), 1)[:, None, None]
    for ((source, delay, feature), target), (slope, doubt) in chosen.items():
        scale = spreads[:, source] ** (1 + (feature > 0))
        effect = slope * scale / spreads[:, target]
        at = source, target, delays.index(delay), feature
        # This is Fisher's z of the correlation that the effect would make by itself.
        effects[:, *at] = np.arcsinh(effect)
        noise[1, *at] = doubt * scale[0] ** 2 / (1 + effect[0] ** 2)
    lacking = ~laid.usable[:count]
    for one in (r, effects):
        one[:, lacking] = one[:, :, lacking] = one[:, range(count), range(count)] = np.nan
    if effects_only:
        return Estimates(r[:0], measured(effects), *[r[:0]] * 6)
    leads, together = _symmetry(laid, new.common, new.own, cells, delays)
    link_noise, effect_noise = variances(noise)
    return Estimates(
        measured(r), measured(effects), link_noise, effect_noise, leads, together, gains,
        masks.sum(axis=1).astype(int),
    )  # fmt: skip


def in_pieces(
    whole: Estimates, pieces: Iterable[Laid], models: Sequence[Sequence[Column]], delays: range
) -> Estimates:
    """A recording's estimates, with the mean effects of its pieces if it has any."""
    sums, counts = np.zeros((2, *whole.effects.shape))
    for piece in pieces:
        effects = estimates(piece, models, delays, effects_only=True).effects
        sums, counts = sums + np.nan_to_num(effects), counts + np.isfinite(effects)
    return (
        whole._replace(effects=sums / np.where(counts, counts, np.nan)) if counts.any() else whole
    )


def _cells(laid: Laid, late: Array) -> list[Array]:
    """The places of each of the four cells of rows."""
    times = laid.recording.times
    # Rows at one position share the noise of the course that was subtracted, so they stay together.
    block = min(times.typical // 8, _LONGEST_BLOCK)
    odd = (times.positions // block if block else times.trials) % 2
    return [laid.timeline.places[2 * late + odd == cell] for cell in range(4)]


def _sums(
    columns: Array, masks: Array, terms: tuple[Array, Array], seen: Array, cells: list[Array]
) -> list[Array]:
    """For each fit: the terms' products with `columns`, and their squares and count by mask.

    The early and the late half take the second of `terms`, and the other fits the first.
    """
    width = terms[0].shape[1]
    products, squares = (np.zeros((2, 4, len(one), width)) for one in (columns, masks))
    known, step = np.zeros((4, len(masks), seen.shape[1])), max(_CHUNK_CELLS // width, 1)
    for cell, places in enumerate(cells):
        for start in range(0, len(places), step):
            rows = places[start : start + step]
            left, used = columns[:, rows], masks[:, rows]
            for kind, every in enumerate(terms):
                some = every[rows]
                products[kind, cell] += left @ some
                squares[kind, cell] += used @ np.square(some, out=some)
            known[cell] += used @ (1.0 * seen[rows])
    fits = np.stack([FITS * ~HALVES[:, None], FITS * HALVES[:, None]], axis=1)
    return [
        np.tensordot(fits, products, 2),
        np.tensordot(fits, squares, 2),
        np.tensordot(FITS, known, 1),
    ]


class _Fit(NamedTuple):
    """By fit: the errors' correlation with each term, by source and delay; slopes; and spread.

    `doubts` are the variances of the first fit's slopes, over that of its errors.
    """

    r: Array
    slopes: Array
    spread: Array
    doubts: Array


def _fit(grams: Array, cross: Array, sizes: Array, share: Array, rows: Array) -> _Fit:
    """Regress the first column on the others, in each fit.

    An unknown innovation counts as 0, and the `share` that is known makes up for that.
    """
    given = grams[:, 1:, 1:]
    if (free := rows - np.count_nonzero(given.diagonal(0, 1, 2), axis=1)).min() < _SPARE_ROWS:
        shapes = sizes[:, 0].swapaxes(1, 2), given[:, 0], free, given[0, 0]
        return _Fit(*(one * np.nan for one in shapes))
    # The ridge lets columns repeat each other, as a slow clock's do in half of the rows.
    turns = np.linalg.inv(
        np.linalg.cholesky(given + np.eye(given.shape[1]) * (1e-9 * given + 1e-12))
    )
    flat, sizes = cross.reshape(*cross.shape[:2], -1), sizes[:, 0]
    along, slopes = turns @ flat[:, 1:], turns @ grams[:, 1:, :1]
    spare = sizes - np.square(along).sum(axis=1).reshape(sizes.shape)
    left = grams[:, 0, 0] - np.square(slopes).sum(axis=(1, 2)) + 1e-12 * rows
    scale = np.where(spare > 1e-7 * sizes + 1e-9, spare, np.inf) * left[:, None, None, None]
    r = (flat[:, 0] - (slopes.mT @ along)[:, 0]).reshape(sizes.shape) / np.sqrt(abs(scale))
    r /= np.sqrt(np.maximum(share[:, 0], 0.1))
    # Fisher's transform would have no bound, where the one event in a half has its match.
    r = r.clip(-1, 1).swapaxes(1, 2)
    doubts = np.square(turns[0]).sum(axis=0)
    return _Fit(r, (turns.mT @ slopes)[..., 0], np.sqrt(abs(left) / free), doubts)


def _symmetry(
    laid: Laid, common: Array, own: Array, cells: list[Array], delays: range
) -> tuple[Array, Array]:
    """The `leads` and `together` of `Estimates`. See `inference.symmetry`."""

    def products(series: Array, lags: Sequence[int]) -> Array:
        """Cross-correlations by fit, source, target and lag."""
        known = np.isfinite(series).sum(axis=1, keepdims=True)
        series = np.nan_to_num(series)
        series = series / np.sqrt(
            np.square(series).sum(axis=1, keepdims=True) / (known + 1) + 1e-30
        )
        at = [rows + laid.reach for rows in cells]
        sums = [[series[:, rows - lag] @ series[:, rows].T for lag in lags] for rows in at]
        rows = np.maximum(FITS @ [len(one) for one in cells], 1)
        return np.moveaxis(np.tensordot(FITS / rows[:, None], sums, 1), 1, -1)

    lagged, within = products(common, delays), products(own, [0])[..., 0]
    leads = measured((lagged - lagged.swapaxes(1, 2))[..., None])
    return leads, within[3] * within[4] / 2
