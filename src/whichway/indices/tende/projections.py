"""Another view of the rows, for channels that are mixtures of simpler parts.

The future is unmixed, and each of its new channels adds a few projections to the two pasts. None
of that changes the transfer entropy, but a dense dependence may become a sparse one.
"""

from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np

from whichway.core.arrays import Array
from whichway.core.series import standardised
from whichway.indices.tende import gaussian, network
from whichway.indices.tende.linear import EXACT
from whichway.indices.tende.network import BATCH, WIDTH, Training
from whichway.indices.tende.rows import View, padded

_MOST_COLUMNS, _ROWS_PER_COLUMN = 300, 10
NEEDS = (
    f"at most {_MOST_COLUMNS} columns, {_ROWS_PER_COLUMN} training rows for each, "
    "and noise in every channel of the target"
)

_RANK, _ROUNDS = 2, 40
_STEPS, _PENALTY = 600, 0.3
# Adam moves every weight equally fast, so directions of this length turn as many times slower.
_LENGTH = 5


class _Model(NamedTuple):
    """For each new channel: its direction in the future and in each past, and a network."""

    future: Any
    given: Any
    source: Any
    networks: Any


def possible(view: View, trains: Array) -> bool:
    """Whether the rows are enough, and no mix of channels is exactly linear in the pasts."""
    if view.size > min(_MOST_COLUMNS, trains[0].sum() / _ROWS_PER_COLUMN):
        return False

    def noisy(rows: Array) -> bool:
        channels, rows = view.future.shape[1], rows - rows.mean(axis=0)
        ranks = [_whitener(part).any(axis=0).sum() for part in (rows, rows[:, channels:])]
        return bool(ranks[0] - ranks[1] == channels)

    columns = view.columns
    return all(noisy(columns[train]) for train in trains)


def project(view: View, train: Array, random: np.random.Generator) -> tuple[View, float]:
    """Learn the view on the training rows. Also return the log determinant of its unmixing."""
    given, source = (block @ _whitener(block[train]) for block in (view.given, view.source))
    past = np.hstack([given, source])
    unexplained = view.future - given @ (given[train].T @ view.future[train] / train.sum())
    to_white = _whitener(unexplained[train])
    future = unexplained @ to_white
    directions = _from_moments(future[train], past[train], given.shape[1])
    inputs = sum(block.shape[1] for block in directions[1:]) + 1
    networks = network.layers(random, future.shape[1], [inputs, WIDTH, WIDTH, 2])
    state = Training.start(_Model._make([*(_LENGTH * one for one in directions), networks]))
    table = padded(np.hstack([future, past], dtype=np.float32))
    for rates in network.rates(_STEPS):
        state = _refine(state, table, network.batches(random, train), rates)
    model = network.single(state.average)
    unmixing = to_white @ model.future[:, 0].T
    unmixing /= (view.future[train] @ unmixing).std(axis=0)

    def widened(block: Array, white: Array, directions: Array) -> Array:
        return np.hstack([block, standardised(white @ np.concatenate(directions).T, train)])

    return View(
        view.future @ unmixing,
        widened(view.given, given, model.given),
        widened(view.source, source, model.source),
    ), float(np.linalg.slogdet(unmixing)[1])


def _whitener(rows: Array) -> Array:
    """A matrix that makes the columns uncorrelated with variance 1, or 0 if they repeat others."""
    variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    return axes / np.sqrt(np.where(variances > EXACT, variances, np.inf))


def _from_moments(future: Array, past: Array, givens: int) -> list[Array]:
    """Directions from which gradient descent finds what it would miss from random ones.

    The future is turned until each channel's mean Hessians, with the source and without it, have
    few large eigenvalues.
    """
    to_white = _whitener(past)
    slopes = (past @ to_white).T @ future / len(past)
    residual = future - past @ to_white @ slopes
    unmixing = _whitener(residual).T
    both = [
        _hessians(residual, past @ to_white, unmixing),
        _hessians(future, past[:, :givens], unmixing),
    ]
    rotation = np.eye(len(unmixing), dtype=np.float32)
    for _ in range(_ROUNDS):
        # As in FastICA: the gradient of the summed fourth powers, made orthogonal again.
        cubes = (np.linalg.matrix_power(np.tensordot(rotation, one, 1), 3) for one in both)
        gradient = sum(
            np.tensordot(*two, ((1, 2), (1, 2))) for two in zip(cubes, both, strict=True)
        )
        left, _, right = np.linalg.svd(gradient)
        rotation = left @ right
    unmixing = rotation @ unmixing
    full, own = (_curved(np.tensordot(rotation, one, 1)) for one in both)
    given, source = np.split(to_white @ np.dstack([full, unmixing @ slopes.T]), [givens], axis=1)
    pasts = [
        np.linalg.svd(block, full_matrices=False)[0][:, :, :_RANK].swapaxes(1, 2)
        for block in (np.dstack([given, own]), source)
    ]
    return [(unmixing / np.linalg.norm(unmixing, axis=1, keepdims=True))[:, None], *pasts]


def _hessians(residual: Array, past: Array, unmixing: Array) -> Array:
    """Each unmixed channel's covariance with the products of a white past.

    If that past is Gaussian, this is the mean Hessian of what a linear fit leaves (Stein's lemma).
    """
    residual = residual @ unmixing.T
    # One scale for all channels, so that a mix of them has that mix of their Hessians.
    residual /= residual.std(axis=0).max()
    past, residual = network.single([np.clip(one, -4, 4) for one in (past, residual)])
    return np.stack([(past.T * channel) @ past for channel in residual.T]) / len(past)


def _curved(hessians: Array) -> Array:
    """The eigenvectors, weighted so as to leave the few that stand out."""
    values, vectors = np.linalg.eigh(hessians)
    return vectors * (values**3 / (values**2 + 1e-20).max(axis=1, keepdims=True))[:, None]


@network.compiled
def _refine(state: Training, table: Any, batches: Any, rates: Any) -> Training:
    """Maximise the likelihood of the unmixed future, given the projections of one past or both."""

    def loss(model: _Model, rows: Any) -> Any:
        channels = len(model.future)
        blocks = jnp.split(table[rows].T, [channels, channels + model.given.shape[2]])
        future, given, source = (
            directions @ block / _LENGTH for directions, block in zip(model, blocks, strict=False)
        )
        code = jnp.broadcast_to(jnp.arange(BATCH) % 2, (channels, 1, BATCH))
        output = network.apply(model.networks, jnp.concatenate([given, source * code, code], 1))
        surprise = gaussian.surprise(future, *gaussian.parameters(output)).mean(axis=2).sum()
        return surprise - jnp.linalg.slogdet(model.future[:, 0])[1]

    def constrain(model: _Model, rate: Any) -> _Model:
        future, given, source = (
            one * _LENGTH / jnp.linalg.norm(one, axis=-1, keepdims=True) for one in model[:3]
        )
        return _Model(future, given, source, network.lasso(model.networks, _PENALTY * rate))

    return network.descend(state, loss, batches, rates, constrain)
