"""Vector-valued pairs, as time by channels, whose transfer entropy follows from a scalar pair's."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from whichway.core.arrays import Array, Pair
from whichway.core.checks import whole
from whichway.core.series import as_channels
from whichway.systems.orbit import random_stream

# Each use of a seed has its own stream, so one seed can serve a system and all that is done to it.
_COPY, _NOISE, _ROTATION = range(3)


def stacked(
    system: Callable[..., Pair],
    T: int,
    *couplings: float,
    copies: int,
    seed: int = 0,
    **options: float,
) -> Pair:
    """Return independent copies of `system` side by side. Their transfer entropies add up.

    The first copy is `system(T, *couplings, seed=seed, **options)`.

    Parameters
    ----------
    system
        A function such as `threshold`.
    T, *couplings, **options
        Passed to it.
    copies
        Channels in each series.
    seed
        Fixes every copy. Two seeds share none.

    Returns
    -------
    x, y
        `T` by `copies`, with no unit.

    References
    ----------
    Galeano Muñoz et al. (2026), arXiv:2510.14096.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.stacked(ww.systems.threshold, 500, 0.0, copies=3)
    >>> x.shape
    (500, 3)
    """
    if not callable(system):
        raise ValueError(f"system must be a function such as systems.linear, not {system!r}")
    seeds = [seed, *(_branch(seed, _COPY, copy) for copy in range(1, whole("copies", copies)))]
    xs, ys = zip(*(system(T, *couplings, seed=own, **options) for own in seeds), strict=True)
    return np.column_stack(xs), np.column_stack(ys)


def redundant(x: ArrayLike, y: ArrayLike, *, extra: int, seed: int = 0) -> Pair:
    """Append `extra` channels of standard normal noise to each. Transfer entropy is unchanged.

    Parameters
    ----------
    x, y
        Series of one length, or arrays of time by channels.
    extra
        Channels to add.
    seed
        Fixes the noise. It may be the system's seed, as the streams are separate.

    Returns
    -------
    x, y
        Time by channels, in the unit of the input.

    References
    ----------
    Galeano Muñoz et al. (2026), arXiv:2510.14096.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.redundant(*ww.systems.threshold(500, 0.0), extra=4)
    >>> x.shape
    (500, 5)
    """
    extra = whole("extra", extra, 0)

    def widen(series: Array, random: "np.random.RandomState") -> Array:
        return np.hstack([series, random.standard_normal((len(series), extra))])

    return _to_each(widen, x, y, seed, _NOISE)


def rotated(x: ArrayLike, y: ArrayLike, *, seed: int = 0) -> Pair:
    """Mix each series' channels by its own uniformly random rotation, the same at all times.

    Transfer entropy is unchanged, but no channel depends on just a few others any more.

    Parameters
    ----------
    x, y
        Series of one length, or arrays of time by channels.
    seed
        Fixes the rotations. It may be the system's seed, as the streams are separate.

    Returns
    -------
    x, y
        Time by channels, in the unit of the input.

    References
    ----------
    This is whichway's own test.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.stacked(ww.systems.threshold, 500, 0.0, copies=3)
    >>> ww.systems.rotated(x, y)[0].shape
    (500, 3)
    """
    return _to_each(
        lambda series, random: series @ _haar(series.shape[1], random), x, y, seed, _ROTATION
    )


def _haar(size: int, random: "np.random.RandomState") -> Array:
    q, r = np.linalg.qr(random.standard_normal((size, size)))
    # QR's own choice of signs is not uniform.
    q *= np.sign(np.diag(r))
    q[:, 0] *= np.sign(np.linalg.det(q))
    return np.asarray(q, np.float64)


def _to_each(
    change: Callable[[Array, "np.random.RandomState"], Array],
    x: ArrayLike,
    y: ArrayLike,
    seed: int,
    use: int,
) -> Pair:
    first, second = as_channels("x", x)[0].T, as_channels("y", y)[0].T
    if len(first) != len(second):
        raise ValueError(f"x and y differ in length: {len(first)} and {len(second)}")
    return (
        change(first, random_stream(_branch(seed, use, 0))),
        change(second, random_stream(_branch(seed, use, 1))),
    )


def _branch(seed: int, use: int, number: int) -> int:
    sequence = np.random.SeedSequence(whole("seed", seed, 0, 2**32 - 1), spawn_key=(use, number))
    return int(sequence.generate_state(1)[0])
