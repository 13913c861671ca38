"""What a null model leaves of a target and of its sources, as arrays that an index can take."""

from collections.abc import Sequence

import numpy as np

from whichway.core.arrays import Array
from whichway.core.series import own_noise
from whichway.inference.leastsquares import residual
from whichway.inference.nodes import Node, Term
from whichway.inference.regression import Model

# Noise, in standard deviations, for a target with tied values. Within a tie, its innovations would
# otherwise spell out the fitted mean.
_BLUR, _TIED = 0.3, 0.05
# The least spread that a source is divided by, as a share of its usual one.
_LEAST_SPREAD = 0.25


class NullRows:
    """The latest `most` rows of a null model."""

    def __init__(self, model: Model, target: int, most: int | None, seed: int) -> None:
        design, self.model = model.design, model
        rows, left = design.rows, model.left[0, design.rows]
        fitted = design.responses[0, rows] - left / design.sample.weights[rows]
        if design.sample.levels is not None:
            rows, fitted = rows[model.deviations.kept], fitted[model.deviations.kept]
            left = model.deviations.left
        self._kept = slice(-(most or 0), None)
        self.rows, self.fitted, left = rows[self._kept], fitted[self._kept], left[self._kept]
        self.innovations = left / (left.std() or 1) if len(left) else left
        self.state = self.fitted / (self.fitted.std() or 1) if len(left) else left
        values = design.timeline.values(Node(target, 0))[0, self.rows]
        if np.unique(values, return_counts=True)[1].max(initial=0) > max(_TIED * len(values), 1):
            self.innovations = self.innovations + _BLUR * own_noise(left, seed)

    def sources(self, nodes: Sequence[Node]) -> tuple[Array, Array, Array]:
        """For each node: what the model leaves of it, in its spread; its mean; and that spread."""
        model, design = self.model, self.model.design
        values = np.concatenate([design.timeline.values(node) for node in nodes])
        if design.sample.levels is not None:
            left = model.deviations.instruments(design.lagging(Term((node,)) for node in nodes))[
                :, self._kept
            ]
            return left, values[:, self.rows] - left, np.ones_like(left)
        weights, bases = design.sample.weights, (design.basis, model.basis)
        left = residual(values * weights, *bases)
        sizes = (abs(left) - residual(abs(left), *bases))[:, self.rows] / weights[self.rows]
        sizes = np.maximum(sizes, _LEAST_SPREAD * abs(sizes).mean(axis=1, keepdims=True) + 1e-300)
        left = left[:, self.rows] / weights[self.rows]
        return left / sizes, values[:, self.rows] - left, sizes
