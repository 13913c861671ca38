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
    """Return `(xy, yx)` in nats for a stack of `copies`, with histories of one step.

    Redundant channels and rotations leave it as it is.
    """
    choice("system", system, _CLOSED_FORMS)
    copies = whole("copies", copies)
    xy, yx = _CLOSED_FORMS[system](coupling, **options)
    return copies * xy, copies * yx
