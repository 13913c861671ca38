"""How far a model's coefficients would scatter, from one pass over the rows."""

from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.kernels.lanes import WIDTH, load, splat, store, total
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
        Source by target: White's covariance of a link's coefficients. Its errors are those left
        without that link, so that a few coinciding spikes cannot vouch for themselves.
    asymmetries
        Stretch by source by target by lag: each stretch's part in the error of the forward less
        the backward coefficients.
    """

    sandwich: Array
    asymmetries: Array


def scatter(windows: Windows, forward: Model, backward: Model) -> Scatter:
    count, order, rows = forward.count, forward.order, len(windows.rows)
    size, chunks = count * order, len(windows.edges) - 1
    stretches = int(np.clip(rows // (_WINDOWS_IN_A_STRETCH * (windows.lags + 1)), *_STRETCHES))
    bounds = np.linspace(0, rows, stretches + 1).astype(int)
    solver = np.zeros((size, windows.width))
    solver[:, forward.columns] = forward.solver[:size]
    restoring = np.linalg.solve(forward.precision, forward.coefficients.mT).mT.copy()

    def work(places: range) -> tuple[Array, dict[int, Array]]:
        sandwich, scores = np.zeros((count, count, order, order)), dict[int, Array]()
        for start, stop, ahead, behind in windows.chunks(places):
            errors, reverse = forward.filter @ ahead, backward.filter @ behind
            _sandwich(solver @ behind, errors, restoring, sandwich)
            for stretch in range(
                bounds.searchsorted(start, "right") - 1, bounds.searchsorted(stop)
            ):
                part = slice(
                    max(bounds[stretch] - start, 0), min(bounds[stretch + 1], stop) - start
                )
                both = behind[:, part] @ errors[:, part].T, ahead[:, part] @ reverse[:, part].T
                scores[stretch] = scores.get(stretch, 0) + np.array(both)
        return sandwich, scores

    cuts = np.linspace(0, chunks, min(_PARTS, chunks) + 1).astype(int)
    parts = spread(work, map(range, cuts[:-1], cuts[1:]), rows=rows)
    sums = np.zeros((2, stretches, windows.width, count))
    for _, scores in parts:
        for stretch, both in scores.items():
            sums[:, stretch] += both
    errors = [
        model.by_link(model.solver @ one[:, model.columns])
        for model, one in zip((forward, backward), sums, strict=True)
    ]
    scale = windows.free / forward.free
    return Scatter(
        scale * np.sum([one for one, _ in parts], axis=0), scale**0.5 * (errors[0] - errors[1])
    )


@kernel
def _sandwich(influences: Array, errors: Array, restoring: Array, out: Array) -> None:
    """Add each row's squared error times the outer product of its influences on a link."""
    count, rows = errors.shape
    order, squares = out.shape[2], np.zeros((4, rows))
    for source in range(count):
        # Four targets share each product of influences.
        for first in range(0, count, 4):
            group = min(4, count - first)
            for i in range(group):
                for t in range(0, rows, WIDTH):
                    error = load(errors, (first + i, t))
                    for j in range(order):
                        influence = load(influences, (j * count + source, t))
                        error = error + influence * splat(restoring[source, first + i, j])
                    store(squares, (i, t), error * error)
            for j in range(order):
                for k in range(j + 1):
                    a = b = c = d = splat(0.0)
                    for t in range(0, rows, WIDTH):
                        product = load(influences, (j * count + source, t))
                        product = product * load(influences, (k * count + source, t))
                        a = a + product * load(squares, (0, t))
                        b = b + product * load(squares, (1, t))
                        c = c + product * load(squares, (2, t))
                        d = d + product * load(squares, (3, t))
                    sums = total(a), total(b), total(c), total(d)
                    for i in range(group):
                        out[source, first + i, j, k] += sums[i]
                        out[source, first + i, k, j] = out[source, first + i, j, k]
