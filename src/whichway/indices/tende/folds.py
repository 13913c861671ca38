"""All that a fold learns from its training rows before the links are trained."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import linear_sum_assignment

from whichway.core.arrays import Array
from whichway.core.parallel import ALWAYS, spread
from whichway.core.results import Undefined
from whichway.core.series import standardised
from whichway.indices.tende import linear, network, projections, screening
from whichway.indices.tende.link import MARGINAL, RESTRICTED, Link
from whichway.indices.tende.rows import Split, View, padded, standard_error


class Fold:
    """A view scaled by the training rows, its linear fits, and each channel's `wanted` columns."""

    def __init__(
        self,
        view: View,
        train: Array,
        recipe: str,
        random: np.random.Generator,
        like: "Fold | None" = None,
    ) -> None:
        wide = view = View(*(standardised(block, train) for block in view))
        self._train, self._random, self._volume = train, random, 0.0
        if recipe == "projected":
            wide, self._volume = projections.project(view, train, random)
            if like is not None:
                # A link is judged over all folds, so it must be the same channel in each.
                order = linear_sum_assignment(-abs(like._view.future.T @ wide.future))[1]
                wide = wide._replace(future=wide.future[:, order])
        # Without the projections, which were fitted to these rows and would all seem significant.
        self._fits = linear.fit(view._replace(future=wide.future), train, recipe != "joint")
        if self._fits.variance.min() <= linear.EXACT:
            raise Undefined(
                "the target is an exact linear function of the source's past", len(train)
            )
        self._view: View = network.single(wide)
        if recipe == "joint" or (view.size - 1 <= screening.FEW_INPUTS and recipe == "chain"):
            self.wanted = wide.inputs(chained=recipe != "joint")
        else:
            self.wanted = screening.wanted(wide, self._fits, train, random)

    def held_out_loss(self) -> Array:
        """Minus the log likelihood of each held-out row, in units that the recipes share."""
        parts = self._view, self._fits, self._train, self._random
        return screening.held_out_loss(*parts, self.wanted) - self._volume

    def uses_source(self, channels: Array) -> bool:
        """Whether the source enters these channels' models at all."""
        inputs = self.wanted[channels] & self._view.is_source
        return bool(inputs.any() or self._fits.shift[:, channels].any())

    def link(self, channels: Array, slots: int) -> Link:
        """This fold's part of a link, with `slots` inputs."""
        fits, wanted = self._fits, self.wanted[channels[0]]
        shift = fits.shift[:, channels]
        log_spread = np.broadcast_to(np.log(fits.variance[channels]) / 2, shift.shape)
        # The linear predictions sum up whatever columns were screened out.
        predictions = standardised(np.hstack([fits.own[:, channels], shift]), self._train)
        is_source = np.r_[np.repeat([False, True], len(channels)), self._view.is_source[wanted]]
        return network.single(
            Link(
                padded(np.stack([fits.residual[:, channels], shift, log_spread], axis=1)),
                padded(padded(np.hstack([predictions, *self._view.picked(wanted)]).T, slots).T),
                padded(np.where(is_source, RESTRICTED, MARGINAL), slots)[:, None],
            )
        )


def prepare(
    view: View, split: Split, recipe: str, seed: int, tick: Callable[[], None]
) -> tuple[list[Fold], str]:
    """Ready every fold, and return the recipe. For "auto", the first fold's other rows choose."""

    def fold(number: int, recipe: str, like: Fold | None = None) -> Fold:
        random = np.random.default_rng([seed, 0, number])
        return Fold(view, split.train[number], recipe, random, like)

    def contender(recipe: str) -> tuple[Fold, Array]:
        made = fold(0, recipe)
        return made, made.held_out_loss()

    n, mixed = len(view.future), view.future.shape[1] > 1 or view.size - 1 > screening.FEW_INPUTS
    if recipe == "projected" and not projections.possible(view, split.train):
        raise Undefined(f"projections need {projections.NEEDS}", n)
    if recipe == "auto" and mixed and projections.possible(view, split.train):
        (plain, loss), (projected, less) = spread(contender, ("chain", "projected"), rows=ALWAYS)
        error = standard_error(loss - less, split.stretch[~split.train[0]])
        better = (loss - less).mean() > 2 * error
        first, recipe = (projected, "projected") if better else (plain, "chain")
    else:
        recipe = "chain" if recipe == "auto" else recipe
        first = fold(0, recipe)
    tick()

    def later(number: int) -> Fold:
        made = fold(number, recipe, first)
        tick()
        return made

    return [first, *spread(later, range(1, len(split.train)), rows=n * view.size)], recipe
