"""How far a model's coefficients would scatter, from one pass over the rows."""

from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.kernels.lanes import WIDTH, load, most, splat, store, total
from whichway.core.parallel import spread
from whichway.followup.spectral.model import Model
from whichway.followup.spectral.windows import Windows

# The record is cut into stretches that are long beside a window, so nearly independent.
_STRETCHES, _WINDOWS_IN_A_STRETCH = (4, 50), 4
_PARTS = 4


class Scatter(NamedTuple):
    """Two accounts of the errors in the coefficients.

    Attributes
    ----------
    sandwich
        Source by target: White's covariance of a link's coefficients, in the form HC3. Each row's
        error is that of a fit without it, so a coincidence of two spikes cannot vouch for itself.
    free
        For each source, Satterthwaite's degrees of freedom: about the number of rows that carry it.
    asymmetries
        Stretch by source by target by lag: each stretch's part in the error of the forward less
        the backward coefficients.
    """

    sandwich: Array
    free: Array
    asymmetries: Array


def scatter(windows: Windows, forward: Model, backward: Model) -> Scatter:
    count, order, rows = forward.count, forward.order, len(windows.rows)
    size, chunks = count * order, len(windows.edges) - 1
    stretches = int(np.clip(rows // (_WINDOWS_IN_A_STRETCH * (windows.lags + 1)), *_STRETCHES))
    bounds = np.linspace(0, rows, stretches + 1).astype(int)
    # A source's influences are made orthonormal, so that their squares add up to a row's leverage.
    roots = np.linalg.cholesky(forward.precision)
    by_source = forward.solver[:size].reshape(order, count, -1).swapaxes(0, 1)
    # One product turns a window into its influences and, without own parts, both kinds of error.
    turning = np.concatenate([np.zeros((size, windows.width)), forward.filter, backward.filter])
    turning[:size, forward.columns] = np.linalg.solve(roots, by_source).reshape(size, -1)

    def work(places: range) -> tuple[Array, Array, dict[int, Array]]:
        sandwich, leverages = np.zeros((count, count, order, order)), np.zeros(count)
        scores: dict[int, Array] = {}
        for start, stop, ahead, behind in windows.chunks(places):
            influences, errors = np.split(turning @ behind, [size])
            if windows.own:
                errors[:count] = forward.filter @ ahead
            first, last = bounds.searchsorted(start, "right") - 1, bounds.searchsorted(stop)
            for stretch in range(first, last):
                part = slice(*bounds[stretch : stretch + 2].clip(start, stop) - start)
                both = errors[:, part] @ behind[:, part].T
                if windows.own:
                    both[count:] = errors[count:, part] @ ahead[:, part].T
                scores[stretch] = scores.get(stretch, 0) + both
            _sandwich(influences, errors, sandwich, leverages)
        return sandwich, leverages, scores

    cuts = np.linspace(0, chunks, min(_PARTS, chunks) + 1).astype(int)
    parts = spread(work, map(range, cuts[:-1], cuts[1:]), rows=rows)
    sandwich = np.sum([part[0] for part in parts], axis=0)
    leverages = np.sum([part[1] for part in parts], axis=0)
    sums = np.zeros((stretches, 2 * count, windows.width))
    for *_, scores in parts:
        for stretch, both in scores.items():
            sums[stretch] += both
    ahead, behind = (
        model.by_link(model.solver @ one[..., model.columns].mT)
        for model, one in zip((forward, backward), np.split(sums, 2, axis=1), strict=True)
    )
    # The errors are too small by what the other columns have fitted.
    scale = windows.free / (forward.free + order)
    return Scatter(
        scale * roots[:, None] @ sandwich @ roots[:, None].mT,
        np.clip(order * (order + 1) / (2 * leverages + 1e-300), 1, forward.free),
        scale**0.5 * (ahead - behind),
    )


@kernel
def _sandwich(influences: Array, errors: Array, out: Array, leverages: Array) -> None:
    """Add each row's squared error times the outer product of its influences on a link.

    Each source's squared leverages are added too. The first two arrays are overwritten.
    """
    count, order, rows = len(out), out.shape[2], errors.shape[1]
    for target in range(count):
        for t in range(0, rows, WIDTH):
            store(errors, (target, t), load(errors, (target, t)) * load(errors, (target, t)))
    for source in range(count):
        at, squares = source * order, splat(0.0)
        for t in range(0, rows, WIDTH):
            leverage = splat(0.0)
            for j in range(at, at + order):
                leverage = leverage + load(influences, (j, t)) * load(influences, (j, t))
            squares = squares + leverage * leverage
            weight = splat(1.0) / most(splat(1.0) - leverage, splat(1e-6))
            for j in range(at, at + order):
                store(influences, (j, t), load(influences, (j, t)) * weight)
        leverages[source] += total(squares)
        # Four targets share each product of influences. The last four may repeat one.
        for first in range(0, count, 4):
            last = min(first + 3, count - 1)
            second, third = min(first + 1, last), min(first + 2, last)
            for j in range(order):
                for k in range(j + 1):
                    a = b = c = d = splat(0.0)
                    for t in range(0, rows, WIDTH):
                        product = load(influences, (at + j, t)) * load(influences, (at + k, t))
                        a = a + product * load(errors, (first, t))
                        b = b + product * load(errors, (second, t))
                        c = c + product * load(errors, (third, t))
                        d = d + product * load(errors, (last, t))
                    sums = total(a), total(b), total(c), total(d)
                    for target in range(first, last + 1):
                        out[source, target, j, k] += sums[target - first]
                        out[source, target, k, j] = out[source, target, j, k]
