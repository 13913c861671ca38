"""The rows for a plain function, which need know nothing of gaps, trials or delays."""

import numpy as np

from whichway.core.arrays import Array


def filled(source: Array, seed: int) -> Array:
    """Fill each gap with a random one of the other values, which says nothing of the target."""
    gaps, out = np.isnan(source), source.copy()
    if not gaps.all():
        out[gaps] = np.random.default_rng(seed).choice(source[~gaps], gaps.sum())
    return out


def complete_rows(source: Array, innovations: Array, shift: int) -> tuple[Array, Array]:
    """The rows that have an innovation, with the source `shift` steps later than it was.

    Closing a gap puts an older sample of the source before an innovation, never a newer one. So it
    costs a little power, and cannot make a link.
    """
    rows = np.flatnonzero(~np.isnan(innovations))
    return source[rows - shift], innovations[rows]
