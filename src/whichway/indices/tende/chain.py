"""Transfer entropy as a sum of links, each estimated on rows that its networks never saw.

By the chain rule, I(Y; X | Z) is the sum over the channels j of I(Y_j; X | Z, Y_1 … Y_(j-1)).
"""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import jax
import numpy as np

from whichway.core.arrays import Array
from whichway.core.parallel import ALWAYS, spread
from whichway.core.results import Undefined
from whichway.core.series import standardised
from whichway.indices.tende import folds, linear
from whichway.indices.tende.fitting import Scores, Trainer
from whichway.indices.tende.rows import Split, View, compress_tails


class Training(NamedTuple):
    """The checked options of `indices.tende`, which describes them."""

    variant: str
    recipe: str
    skip: str
    folds: int
    steps: int | None
    seed: int


class Total(NamedTuple):
    """The links' sums, the recipe that made them, and the greatest `Scores.sharpness`."""

    value: float
    se: float
    kl: float
    gap: float
    recipe: str
    sharpness: float


def estimate(view: View, settings: Training, progress: Callable[[int, int], None]) -> Total:
    """The information that `view.source` gives on `view.future`, beyond `view.given`."""
    n, view = len(view.future), _informative(view)
    split, channels = Split.of(n, settings.folds), np.arange(view.future.shape[1])
    groups = [channels] if settings.recipe == "joint" else list(channels[:, None])
    done = count(1)

    def tick() -> None:
        progress(next(done), settings.folds + len(groups))

    made, recipe = folds.prepare(view, split, settings.recipe, settings.seed, tick)
    steps = settings.steps or int(np.clip(0.4 * n / min(len(groups), 2), 700, 8000))
    trainer = Trainer(split, len(groups[0]), steps, settings.variant, settings.skip, settings.seed)
    # One size for all links, so that they share a compiled program.
    most = max(fold.wanted.sum(axis=1).max() for fold in made) + 2 * len(groups[0])
    slots = -(-int(most) // 4) * 4

    def fit(group: Array) -> Scores | None:
        scores = None
        if any(fold.uses_source(group) for fold in made):
            parts = [fold.link(group, slots) for fold in made]
            scores = trainer.fit(jax.tree.map(lambda *one: np.stack(one), *parts), int(group[0]))
        tick()
        return scores

    links = [scores for scores in spread(fit, groups, rows=ALWAYS) if scores is not None]
    # Where the source does not help on held-out rows, the better model is the one without it.
    kept = [one for one in links if one.gap.mean() > one.learned * split.error(one.gap)]
    values = [_tempered(one, split) for one in kept]
    sampling = split.error(sum((one.gap for one in links), np.zeros(n)))
    # Error in the scores moves the value at first order and the gap only at second.
    fitting = [value - one.gap.mean() for value, one in zip(values, kept, strict=True)]
    return Total(
        value=sum(values, 0.0),
        se=float(np.linalg.norm([sampling, *fitting])),
        kl=float(sum(one.kl.mean() for one in kept)),
        gap=float(sum(one.gap.mean() for one in kept)),
        recipe=recipe,
        sharpness=max((one.sharpness for one in links), default=1.0),
    )


def _tempered(link: Scores, split: Split) -> float:
    """The link's value, with the source's effect on the score scaled down if it is overfitted.

    The held-out loss is quadratic in that scale, and least at (kl + gap) / (2 kl).
    """
    value, kl, gap = (float(one.mean()) for one in (link.value, link.kl, link.gap))
    if kl - gap <= 2 * split.error(link.gap):
        return value
    scale = (kl + gap) / (2 * kl)
    return scale**2 * kl + scale * (value - kl)


def _informative(view: View) -> View:
    """The view with its tails drawn in, less the channels of the future that tell nothing new."""
    every = np.ones(len(view.future), bool)
    fits = linear.fit(View(*(standardised(block, every) for block in view)), every)
    new = fits.spread**2 > linear.EXACT
    if not new.any():
        raise Undefined("the target is an exact linear function of its own past", len(every))
    return View(
        compress_tails(view.future[:, new]), compress_tails(view.given), compress_tails(view.source)
    )
