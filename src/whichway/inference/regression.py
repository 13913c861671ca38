"""A regression of a target on terms, which can say at once what every other node would add."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.kernels import lagged
from whichway.inference import leastsquares
from whichway.inference.design import Design
from whichway.inference.leastsquares import (
    combined,
    f_test,
    inner,
    leverages,
    orthonormal,
    residual,
    robust_p,
)
from whichway.inference.nodes import Node, Term
from whichway.inference.panel import Deviations
from whichway.inference.pvalues import SMALLEST_P
from whichway.inference.saddlepoint import saddlepoint_p

# Above this p, no better tail could make a claim.
_WORTH_A_SADDLEPOINT = 0.2


class Slope(NamedTuple):
    """A coefficient with its standard error, and the degrees of freedom of that."""

    value: float
    error: float
    df: float


@dataclass(frozen=True, eq=False)
class Model:
    """A design with some terms. It never changes; `plus` and `only` make others.

    `basis` spans what the terms add to the design's own columns, `coordinates` are their columns
    in it, and `projections` those of the design's blocks.
    """

    design: Design
    terms: tuple[Term, ...]
    basis: Array
    projections: Array
    coordinates: Array

    @classmethod
    def empty(cls, design: Design) -> "Model":
        """The model with no terms."""
        return cls(design, (), design.basis[:0], design.left_products[:0], np.empty((0, 0)))

    @cached_property
    def slopes(self) -> Array:
        return self.design.left @ self.basis.T

    @cached_property
    def left(self) -> Array:
        """The weighted residual of each response."""
        return self.design.left - self.slopes @ self.basis

    @cached_property
    def squares(self) -> Array:
        return np.maximum(np.vecdot(self.left, self.left), 1e-300)

    @cached_property
    def unbiased(self) -> Array:
        """`left`, for testing a column that the target drives (Hahn and Kuersteiner 2002).

        The clock is fitted to later rows too. So projecting it out puts some of a column's future,
        which knows this row's error, into this row. What is added here cancels that on average.
        """
        if (leak := self.design.leak) is None:
            return self.left
        earlier = np.array([np.convolve(one, leak)[: len(one)] for one in self.left])
        return self.left + earlier * (self.design.sample.weights > 0)

    @cached_property
    def leverage(self) -> Array:
        return self.design.leverage + leverages(self.basis)

    @property
    def free(self) -> float:
        """The residuals' degrees of freedom."""
        return self.design.free - len(self.basis)

    @property
    def bases(self) -> tuple[Array, Array]:
        """Orthonormal bases of the design's own columns, and of what the terms add."""
        return self.design.basis, self.basis

    def beyond(self, columns: Array) -> Array:
        """An orthonormal basis of what weighted columns add to the model."""
        return orthonormal(columns, *self.bases)

    def plus(self, *terms: Term) -> "Model":
        columns = self.design.columns(terms)
        added = self.beyond(columns)
        basis = np.concatenate([self.basis, added])
        coordinates = np.zeros((len(self.coordinates) + len(columns), len(basis)))
        coordinates[: len(self.coordinates), : len(self.basis)] = self.coordinates
        own = inner(columns, basis)
        # A column that the design's own columns span leaves only rounding error.
        own[np.vecdot(own, own) <= lagged.COLLINEAR * np.vecdot(columns, columns)] = 0
        coordinates[len(self.coordinates) :] = own
        projections = np.concatenate([self.projections, self.design.products(added)])
        return Model(self.design, (*self.terms, *terms), basis, projections, coordinates)

    def only(self, kept: Sequence[bool] | Array) -> "Model":
        """The model with the terms that are marked."""
        if all(kept):
            return self
        terms = tuple(term for term, keep in zip(self.terms, kept, strict=True) if keep)
        coordinates = self.coordinates[np.repeat(kept, [term.width for term in self.terms])]
        turn = orthonormal(coordinates)
        return Model(
            self.design,
            terms,
            combined(turn, self.basis),
            turn @ self.projections,
            coordinates @ turn.T,
        )

    def screen(self, log_shares: Array) -> Array:
        """For each block, what `lagged.best_widths` finds. It assumes a constant spread."""
        design, grams = self.design, self.design.grams.copy()
        products = design.left_products - self.slopes @ self.projections
        lagged.factorise(design.blocks, grams, self.projections, design.sizes, grams[:0])
        out = np.zeros((4, len(design.blocks)))
        out[0], out[1] = np.inf, 1
        lagged.best_widths(design.blocks, grams, products, self.squares, self.free, log_shares, out)
        return out

    @cached_property
    def _solution(self) -> tuple[Array, Array]:
        """The inverse of the terms' inner products, and their coefficients for each response."""
        sizes = np.sqrt(np.vecdot(self.coordinates, self.coordinates))
        sizes[sizes == 0] = 1
        columns = self.coordinates / sizes[:, None]
        # The ridge gives a term that others repeat a contribution of 0, where there is no inverse.
        inverse = np.linalg.inv(columns @ columns.T + 1e-9 * np.eye(len(columns)))
        inverse /= np.outer(sizes, sizes)
        return inverse, inverse @ (self.coordinates @ self.slopes.T)

    def part(self, term: Term) -> Array:
        """What a term adds to the fit of the first response, on the used rows."""
        at = sum(other.width for other in self.terms[: self.terms.index(term)])
        columns = self.design.timeline.columns(term)[:, self.design.rows]
        return self._solution[1][at : at + term.width, 0] @ columns

    @cached_property
    def contributions(self) -> Array:
        """For each term and response, the chi-square that it adds to all the other terms."""
        (inverse, slopes), out, at = self._solution, [], 0
        for term in self.terms:
            own = slice(at, at := at + term.width)
            block, part = inverse[own, own], slopes[own]
            solved = part / block if term.width == 1 else np.linalg.solve(block, part)
            out.append((part * solved).sum(axis=0))
        ratios = np.reshape(out, (-1, len(self.squares))) / self.squares
        return self.free * np.log1p(np.maximum(ratios, 0))

    def p(self, terms: Sequence[Term], response: int = 0) -> float:
        """The p-value that `terms` add nothing to the model of a response."""
        design, columns = self.design, self.design.columns(terms)
        if design.sample.levels is not None:
            fit = self.deviations
            return robust_p(*fit.tested(design.lagging(terms)), fit.free, 0.0, self._kept_clusters)
        added, left = self.beyond(columns), self.unbiased[response]
        p = robust_p(added, left, self.free, self.leverage, design.clusters)
        if design.sample.events and len(added) == 1 and SMALLEST_P < p < _WORTH_A_SADDLEPOINT:
            square = float(added[0] @ left) ** 2
            plain = float(f_test(square, self.squares[response] - square, 1, self.free))
            if plain < p / 2:
                p = min(p, max(plain, saddlepoint_p(added[0, design.rows], left[design.rows])))
        if (
            design.sample.drift
            and design.unit_root[1] ** 2 * self.free < design.sample.drift * self.squares[0]
        ):
            # Least squares makes a random walk seem to revert, and a source that happens to follow
            # it would take the credit for the difference. So it must also pass without that pull.
            level, pull = design.unit_root
            whole = residual(columns, design.basis, self.basis) + np.outer(columns @ level, level)
            added, left = orthonormal(whole) if len(added) else added, left + pull * level
            p = max(p, robust_p(added, left, self.free, self.leverage, design.clusters))
        return p

    def log_ratio(self, terms: Sequence[Term]) -> float:
        """The log of the residual square without `terms` over that with them, for all responses."""
        slopes = self.left @ self.beyond(self.design.columns(terms)).T
        return float(-np.log(np.maximum(1 - np.vecdot(slopes, slopes) / self.squares, 1e-12)).sum())

    def slope(self, node: Node) -> Slope:
        """The coefficient that the node's value would have in the model of the first response."""
        design, column = self.design, self.design.columns([Term((node,))])
        if design.sample.levels is not None:
            fit, lagging = self.deviations, design.lagging([Term((node,))])
            added, left = fit.tested(lagging)
            column, leverage, clusters = fit.ahead(lagging.values), 0.0, self._kept_clusters
        else:
            added, left = self.beyond(column), self.left[0]
            leverage, clusters = self.leverage, design.clusters  # type: ignore[assignment]
        if not len(added):
            return Slope(np.nan, np.nan, 1)
        size, along = float(added[0] @ column[0]), added @ left
        covariance, df = leastsquares.sandwich(added, left, leverage, clusters)
        return Slope(along[0] / size, covariance[0, 0] ** 0.5 / abs(size), df)

    @cached_property
    def deviations(self) -> Deviations:
        """The model of the first response, where trials have their own levels."""
        design, sample, rows = self.design, self.design.sample, self.design.rows
        own = (Term((Node(sample.target, lag + 1),)) for lag in range(len(sample.past)))
        past = design.lagging([*own, *self.terms])
        trials = design.labels(design.timeline.trials)
        return Deviations(design.responses[0, rows], sample.clock[:, rows], past, trials)

    @property
    def _kept_clusters(self) -> Array | None:
        clusters = self.design.clusters
        return None if clusters is None else clusters[self.design.rows][self.deviations.kept]
