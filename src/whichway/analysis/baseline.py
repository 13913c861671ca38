"""The best prediction of a target from its own past and any conditions', and what it leaves over.

If nothing else drives the target, what is left over cannot be predicted from the past of any other
series, even one that the target drives. So those *innovations* are what a source has to predict.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from whichway.analysis import autoregression, levels
from whichway.analysis.settings import FEWEST_ROWS, Settings
from whichway.core.arrays import Array
from whichway.core.embedding import Rows, trial_of
from whichway.core.kernels.kmeans import kmeans
from whichway.core.series import own_noise

_OWN_INPUTS = 4
_CONDITION_INPUTS = 2
_ROWS_FOR_A_CURVE = 80
_ROWS_TO_CHOOSE_FROM = 4000
# Below this share of the linear model's error, a nonlinear model leaves no room for a linear test.
_STRONGLY_NONLINEAR = 0.8
# Noise, as a share of the linear model's error, that hides the misfit to a deterministic target.
_DITHER = 0.01


@dataclass(frozen=True)
class Baseline:
    """Arrays over time. Row t of `state` and `regressors` is what was known about sample t + 1.

    `state` is the few values on which the dynamics depend most; `regressors` is all that was used.
    """

    innovations: Array
    state: Array
    regressors: Array
    order: int
    nonlinear_order: int
    linear: bool
    variance: float


class _Model(NamedTuple):
    inputs: tuple[int, ...]
    centres: int
    error: float


def fit(
    values: Array,
    conditions: list[Array],
    ends: Array,
    reach: int,
    settings: Settings,
    own_levels: bool,
) -> Baseline | None:
    """Model `values` on its past and `reach` lags of each condition. None if rows are too few."""
    most = autoregression.longest_order(values, ends)
    if own_levels:
        # Without their means, short trials seem to remember more than they do.
        most = min(most, max(len(values) // len(ends) // 8, 1))
    order = settings.history or autoregression.fit(values, ends, most).order
    own = settings.history or max(order, min(_OWN_INPUTS + 1, most))
    channels = np.array([values, *conditions])

    def embed(own: int, reach: int) -> Rows:
        return Rows(
            channels,
            [(range(1), range(1, -own, -1)), (range(1, len(channels)), range(0, -reach, -1))],
            ends,
        )

    rows = embed(own, reach)
    while reach > 1 and rows.n < max(5 * len(rows.taps), np.isfinite(values).sum() / 4):
        rows = embed(own, reach := reach - 1)
    model = _choose(rows, own, settings) if rows.n >= len(rows.taps) + 8 else _Model((), 0, 0)
    if not model.inputs:
        # The lags that were only candidates for the nonlinear part would cost rows.
        rows = embed(own := order, reach)
    if rows.n < max(len(rows.taps) + 8, FEWEST_ROWS):
        return None
    future, past = rows.columns[0], rows.columns[1:].T
    linear = np.column_stack([np.ones(rows.n), past])
    plain = future - linear @ np.linalg.lstsq(linear, future)[0]
    left, samples = plain, rows.samples
    if own_levels and not model.inputs:
        kept, left, past = levels.regress(future, past, trial_of(samples, ends))
        if len(left) < max(len(rows.taps) + 8, FEWEST_ROWS):
            return None
        plain, future, samples = left, future[kept], samples[kept]
    state = past[:, :1]
    if model.inputs:
        design = np.hstack([linear, _features(past[:, model.inputs], model.centres, settings.seed)])
        left = future - design @ np.linalg.solve(_ridged(design), design.T @ future)
    simple = bool(left.var() >= _STRONGLY_NONLINEAR * plain.var())
    nonlinear_order = sum(column < own for column in model.inputs)
    if not simple:
        # One lag more than prediction needs, in case the source recalls what the target forgot.
        state = past[:, sorted({*model.inputs, min(nonlinear_order, own - 1)})]
    noise = own_noise(future, settings.seed)
    innovations = _levelled(left + max(_DITHER * plain.std(), 1e-7) * noise)

    def over_time(columns: Array, ahead: int = 0) -> Array:
        out = np.full((len(values), *columns.shape[1:]), np.nan)
        out[samples + ahead] = columns
        return out

    regressors = np.column_stack([past, future - left]) if model.inputs else past
    return Baseline(
        over_time(innovations / innovations.std(), 1),
        over_time(state),
        over_time(regressors),
        own,
        nonlinear_order,
        simple,
        float(left.var()),
    )


def _levelled(innovations: Array) -> Array:
    """Divide out slow changes of size, which two series may share as they can share a trend."""
    window = max(len(innovations) // 10, 50)
    sizes = uniform_filter1d(abs(innovations), window, mode="reflect")
    return innovations / sizes if sizes.max() > 2 * sizes.min() else innovations


def _choose(rows: Rows, own: int, settings: Settings) -> _Model:
    """The nonlinear part, by leave-one-out error: own lags in turn, then those of conditions."""
    columns = rows.columns[:, :: -(-rows.n // _ROWS_TO_CHOOSE_FROM)]
    future, past, n = columns[0], columns[1:].T, columns.shape[1]
    linear = np.column_stack([np.ones(n), past])

    def tried(inputs: tuple[int, ...], centres: int) -> _Model:
        extra = [_features(past[:, inputs], centres, settings.seed)] if inputs else []
        design = np.hstack([linear, *extra])
        if design.shape[1] > n / 3 and inputs:
            return _Model(inputs, centres, np.inf)
        hat = design @ np.linalg.inv(_ridged(design))
        misses = (future - design @ (hat.T @ future)) / np.maximum(
            1 - (hat * design).sum(axis=1), 1e-6
        )
        # Every input has to earn its place, or chance would let some in.
        return _Model(inputs, centres, (np.mean(misses**2) + 1e-12) * (1 + 4 / n) ** len(inputs))

    def best(choices: list[tuple[int, ...]]) -> list[_Model]:
        sizes = (0, 8), (0, 20), (0, 40)
        return [
            tried(inputs, size) for inputs in choices for size in sizes[min(len(inputs), 3) - 1]
        ]

    plain = tried((), 0)
    if not (n >= _ROWS_FOR_A_CURVE if settings.nonlinear is None else settings.nonlinear):
        return plain
    counts = [own] if settings.history else range(1, min(own, _OWN_INPUTS) + 1)
    models = [*([] if settings.nonlinear else [plain]), *best([tuple(range(c)) for c in counts])]
    model = min(models, key=lambda model: model.error)
    for _ in range(_CONDITION_INPUTS):
        others = [column for column in range(own, past.shape[1]) if column not in model.inputs]
        model = min([model, *best([(*model.inputs, c) for c in others])], key=lambda m: m.error)
    return model if np.isfinite(model.error) else plain


def _features(inputs: Array, centres: int, seed: int) -> Array:
    """All products of two inputs, and Gaussian bumps at `centres` typical points."""
    columns = [a * b for a, b in combinations_with_replacement(inputs.T, 2)]
    if centres:
        points = kmeans(np.ascontiguousarray(inputs.T), centres, seed).T
        gaps = np.sort(((points[:, None] - points) ** 2).sum(axis=2), axis=1)[:, 2]
        for point, gap in zip(points, np.maximum(gaps, 1e-12), strict=True):
            columns.append(np.exp(-((inputs - point) ** 2).sum(axis=1) / (2 * gap)))
    return np.column_stack(columns)


def _ridged(design: Array) -> Array:
    gram = design.T @ design
    return gram + np.diag(1e-10 * np.diag(gram) + 1e-12)
