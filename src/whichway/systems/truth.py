"""The transfer entropy of the systems that have a closed form for it."""

from collections.abc import Callable

from whichway.core.checks import choice, whole
from whichway.systems.gaussian import transfer_entropy as of_linear
from whichway.systems.threshold import transfer_entropy as of_threshold

_CLOSED_FORMS: dict[str, Callable[..., tuple[float, float]]] = {
    "linear": of_linear,
    "threshold": of_threshold,
}


def true_transfer_entropy(
    system: str, coupling: float, *, copies: int = 1, **options: float
) -> tuple[float, float]:
    """Return the exact transfer entropy of a stack of `copies`, with histories of one step.

    For the threshold system it is −½(1 − Φ(λ)) ln(1 − ρ²) from x to y, where Φ is the normal
    distribution function. Redundant channels and rotations leave it as it is.

    Parameters
    ----------
    system
        "linear" or "threshold".
    coupling
        As in that system.
    copies
        As in `stacked`.
    **options
        The threshold system's `rho`.

    Returns
    -------
    xy, yx
        In nats.

    References
    ----------
    Galeano Muñoz et al. (2026), arXiv:2510.14096.

    Examples
    --------
    >>> import whichway as ww
    >>> xy, yx = ww.systems.true_transfer_entropy("threshold", 0.0, copies=35)
    >>> round(xy, 2), yx
    (14.53, 0.0)
    """
    choice("system", system, _CLOSED_FORMS)
    copies = whole("copies", copies)
    xy, yx = _CLOSED_FORMS[system](coupling, **options)
    return copies * xy, copies * yx
