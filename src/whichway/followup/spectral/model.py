"""A vector autoregression, fitted forwards or backwards in time."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from whichway.core.arrays import Array
from whichway.followup.spectral.windows import Windows

# Each series counts as having this share of white noise. Beyond it, float64 products resolve
# nothing, and a series that is predicted exactly would have no model.
FLOOR = 1e-11


def floored(gram: Array) -> Array:
    return gram + FLOOR * gram.diagonal().mean() * np.eye(len(gram))


class Model:
    """Each series on `order` lags of all, and on one more lag of the series `extended`.

    If trials have their own levels or lines, the equations are measured from one side of their row
    and the instruments from the other; `deviations` says why.

    Attributes
    ----------
    columns
        The regressors' places in a window.
    solver
        Turns the instruments' products with a target into its slopes.
    slopes
        Regressors by targets.
    filter
        Turns a window into the errors.
    """

    def __init__(
        self,
        windows: Windows,
        order: int,
        spent: int,
        backwards: bool = False,
        extended: Sequence[int] = (),
    ) -> None:
        count, (across, own) = windows.count, windows.grams
        places = np.arange(windows.width).reshape(-1, count)[:: -1 if backwards else 1]
        across = floored(across.T if backwards else across)
        self.order, self.count, targets = order, count, places[0]
        self.columns = np.append(places[1 : order + 1], places[-1, list(extended)])
        self.free = windows.free - spent - len(self.columns)
        among = np.ix_(self.columns, self.columns)
        self._across, self._own = across[among], own[among] if windows.own else None
        self.slopes = np.linalg.solve(self._across, across[np.ix_(self.columns, targets)])
        self.filter = np.zeros((count, windows.width))
        self.filter[:, targets], self.filter[:, self.columns] = np.eye(count), -self.slopes.T
        covariance = self.filter @ floored(own) @ self.filter.T / self.free
        self.covariance = (covariance + covariance.T) / 2

    @cached_property
    def solver(self) -> Array:
        return np.linalg.inv(self._across)

    @cached_property
    def coefficients(self) -> Array:
        """Source by target by lag."""
        return self.by_link(self.slopes)

    def by_link(self, slopes: Array) -> Array:
        """Anything that ends in regressors by targets, as source by target by lag."""
        shape = *slopes.shape[:-2], self.order, self.count, self.count
        return np.moveaxis(slopes[..., : self.order * self.count, :].reshape(shape), -3, -1)

    @cached_property
    def precision(self) -> Array:
        """For each source, the covariance of its coefficients if the errors have variance 1."""
        whole = self.solver
        if self._own is not None:
            # As a square, it stays positive however smooth the series are.
            root = self.solver @ np.linalg.cholesky(floored(self._own))
            whole = root @ root.T
        size, series = self.order * self.count, np.arange(self.count)
        blocks = whole[:size, :size].reshape(self.order, self.count, self.order, self.count)
        return (blocks[:, series, :, series] + blocks[:, series, :, series].mT) / 2

    @property
    def radius(self) -> float:
        """The modulus of the largest root. The model is stable if that is below 1."""
        size = self.order * self.count
        companion = np.eye(size, k=-self.count)
        companion[: self.count] = self.slopes[:size].T
        return float(abs(np.linalg.eigvals(companion)).max())


def wandering(windows: Windows, order: int, reach: float) -> list[int]:
    """The series whose own autoregression has a root within `reach` of 1."""
    count, series = windows.count, np.arange(windows.count)
    blocks = floored(windows.gram).reshape(-1, count, windows.lags + 1, count)
    own = blocks[: order + 1, series, : order + 1, series]
    companions = np.tile(np.eye(order, k=-1), (count, 1, 1))
    companions[:, 0] = np.linalg.solve(own[:, 1:, 1:], own[:, 1:, :1])[..., 0]
    near = abs(1 - np.linalg.eigvals(companions)).min(axis=1) < reach
    # A long model has roots all round the circle, even for white noise.
    return np.flatnonzero(near & (companions[:, 0].sum(axis=1) > 0.5)).tolist()
