"""Transfer entropy from the scores of a diffusion model. Only the modules below need JAX.

`chain` splits the transfer entropy into links, one for each channel of the target. `folds` readies
each fold: a `linear` model, inputs picked by `screening`, and perhaps `projections`. `fitting` then
trains a link's `gaussian` model and its `denoising` network, and integrates the scores.
"""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal

from whichway.core import checks
from whichway.core.embedding import CONDITION, FUTURE, SOURCE, TARGET, Lags
from whichway.core.parallel import one_blas_thread
from whichway.core.progress import progress_bar
from whichway.core.results import Direction, Estimate, Result, need_rows
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices.abilities import declare_transfer_entropy

MOST_COLUMNS = 1000
MOST_CELLS = 30_000_000
FEWEST_ROWS = 50

# How far the KL form and the loss gap may differ: a share of the former, or else in nats.
_SHARE, _SLACK = 0.2, 0.01
# A standard error in nats beyond which even a value of 0 says little.
_VAGUEST = 0.1
# A Gaussian so many times narrower than the linear model's is near what the networks can resolve.
_SHARPEST = 50


@dataclass(frozen=True)
class Fit:
    """How far one direction's estimate can be trusted.

    Attributes
    ----------
    se
        The standard error, from the scatter between stretches of the series and from the distance
        between each link's estimate and its gap.
    gap
        How much the source lowers the held-out loss, in nats. Overfitting raises the KL form and
        lowers this; with good scores they agree.
    reliable
        False if they disagree, `se` swamps them, or the target is nearly deterministic.
    recipe
        The recipe that was used.
    """

    se: float
    gap: float
    reliable: bool
    recipe: str


@dataclass(frozen=True)
class TendeResult(Result):
    """A result with a `Fit` for each direction that has a value."""

    fit_xy: Fit | None = None
    fit_yx: Fit | None = None


@declare_transfer_entropy(
    "TENDE",
    "transfer entropy by a diffusion estimator (Galeano Muñoz et al. 2026)",
    cost=1000,
    vectors=True,
)
def tende(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    delay: int = 1,
    source_history: int | None = None,
    target_history: int | None = None,
    condition: SeriesLike | None = None,
    condition_history: int | None = None,
    variant: Literal["c", "sigma-c", "j", "sigma-j"] = "c",
    recipe: Literal["auto", "chain", "projected", "joint"] = "auto",
    skip: Literal["auto", "linear"] = "auto",
    folds: int = 5,
    steps: int | None = None,
    progress: bool = True,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> TendeResult:
    """Transfer entropy by TENDE (Galeano Muñoz et al. 2026, arXiv:2510.14096), in nats.

    It is the integrated squared difference between two scores of the target's noised next value:
    given both pasts, and given its own. `x` and `y` may be time by channels. Needs the extra
    `tende`.

    Parameters
    ----------
    x, y, m, tau, delay, source_history, target_history, standardise, seed, direction
        As in `whichway.indices`.
    condition, condition_history
        As in `te_ksg`.
    variant
        "c" is the KL form, which is never negative. The others are differences of entropies
        ("sigma-c") or of mutual informations ("j", "sigma-j").
    recipe
        "chain": a network for each channel of the target, which sees only the inputs it needs.
        "projected": the same, after unmixing the channels. "auto": whichever of those predicts
        held-out rows better. "joint": one network for all channels and inputs, as published.
    skip
        The Gaussian model that the score network corrects: "linear", or "auto" for one with a
        learned mean and spread wherever that predicts held-out rows better.
    folds
        Each row is scored by networks that were trained on the other folds.
    steps
        Training steps for each network. By default 0.4 for each row, or 0.2 if there are several
        networks, and from 700 to 8,000.
    progress
        Whether a slow call shows a bar in a terminal or a notebook.

    Returns
    -------
    TendeResult
        `xy` and `yx` in nats, each with a `Fit` that says how far to trust it. Exactly 0 means that
        the source did not help on held-out rows.

    References
    ----------
    Galeano Muñoz et al. (2026), arXiv:2510.14096.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.linear(1000, 0.5)  # the truth is 0.13 from y to x
    >>> round(ww.indices.tende(x, y, direction="yx").yx, 1)
    0.1
    """
    checks.choice("variant", variant, ("c", "sigma-c", "j", "sigma-j"))
    checks.choice("recipe", recipe, ("auto", "chain", "projected", "joint"))
    checks.choice("skip", skip, ("auto", "linear"))
    folds, progress = checks.whole("folds", folds, 2, 20), checks.flag("progress", progress)
    steps = None if steps is None else checks.whole("steps", steps, most=100_000)
    pair = Bivariate(x, y, standardise, seed, direction, condition=condition, vectors=True)
    histories = source_history, target_history, condition_history
    lags = Lags.of(m, tau, delay, *histories, conditioned=bool(pair.condition))
    require_extra()
    from whichway.indices.tende.chain import Training, View, estimate

    settings = Training(variant, recipe, skip, folds, steps, pair.seed)
    shares: dict[range, float] = {}

    def one_way(source: range, target: range) -> Estimate:
        def advance(done: int, total: int) -> None:
            shares[source] = done / total
            report(round(100 * sum(list(shares.values()))), 200 if direction == "both" else 100)

        rows = pair.rows(lags, source, target)
        _check_size(rows.n, rows.blocks[SOURCE].stop)
        need_rows(rows.n, FEWEST_ROWS)
        view = View(rows.block(FUTURE).T, rows.block(TARGET, CONDITION).T, rows.block(SOURCE).T)
        total = estimate(view, settings, advance)
        doubt = _doubt(total.kl, total.gap, total.se, total.sharpness)
        return Estimate(
            total.value, rows.n, doubt, Fit(total.se, total.gap, not doubt, total.recipe)
        )

    with one_blas_thread(), progress_bar("TENDE", progress) as report:
        return pair.result(one_way, "nats", TendeResult)


def require_extra() -> None:
    """Say how to install what TENDE needs, if it is missing."""
    if not (find_spec("jax") and find_spec("optax")):
        raise ModuleNotFoundError(
            'tende needs JAX and optax. In a clone of whichway, run pip install ".[tende]" or '
            "uv sync --extra tende; anywhere else, pip install jax optax.",
            name="jax",
        )


def _check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise ValueError(
            f"tende takes at most {MOST_COLUMNS:,} columns and {MOST_CELLS:,} numbers, and these "
            f"histories make {rows:,} rows of {columns:,}. Are x and y time by channels?"
        )


def _doubt(kl: float, gap: float, se: float, sharpness: float) -> str:
    if sharpness > _SHARPEST:
        return "unreliable: the target is nearly deterministic, and fitting error sets the value"
    if not abs(kl - gap) <= max(_SHARE * kl, _SLACK) or se > max(kl, _VAGUEST):
        return "unreliable: the scores fit held-out rows poorly, a sign of too few rows"
    return ""
