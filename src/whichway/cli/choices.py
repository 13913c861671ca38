"""The options of `over-time` and `compare` that are chosen from the data unless they are given."""

from typing import Annotated, Any

from whichway.cli.options import option


def _choice(text: str, *flags: str) -> Any:
    panel = "Chosen from the data unless given (lengths are in rows)"
    return option(panel, text, *flags, metavar=None if flags else "N")


Delay = Annotated[int | None, _choice("The one delay to try.")]
MaxDelay = Annotated[int | None, _choice("The longest delay to try.")]
History = Annotated[int | None, _choice("Past samples of the target to allow for.")]
Trend = Annotated[int | None, _choice("The degree of a trend to allow for; 0 for none.")]
Season = Annotated[float | None, _choice("A period to allow for; 0 for none.")]
Stride = Annotated[int | None, _choice("Use one row in N.")]
Logarithm = Annotated[
    bool | None, _choice("Take the logarithm of positive series.", "--logarithm/--no-logarithm")
]
Nonlinear = Annotated[
    bool | None, _choice("Allow nonlinear models and links.", "--nonlinear/--no-nonlinear")
]
Alpha = Annotated[
    float | None, option("Tests", "The error rate allowed. Default: 0.05.", metavar="P")
]
