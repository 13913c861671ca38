"""Options that several commands choose from the data unless they are given."""

from typing import Annotated

from whichway.cli.options import choice_option, option

Delay = Annotated[int | None, choice_option("The one delay to try.")]
MaxDelay = Annotated[int | None, choice_option("The longest delay to try.")]
History = Annotated[int | None, choice_option("Past samples of the target to allow for.")]
Trend = Annotated[int | None, choice_option("The degree of a trend to allow for; 0 for none.")]
Season = Annotated[float | None, choice_option("A period to allow for; 0 for none.")]
Stride = Annotated[int | None, choice_option("Use one row in N.")]
Logarithm = Annotated[
    bool | None,
    choice_option("Take the logarithm of positive series.", "--logarithm/--no-logarithm"),
]
Nonlinear = Annotated[
    bool | None, choice_option("Allow nonlinear models and links.", "--nonlinear/--no-nonlinear")
]
Alpha = Annotated[
    float | None, option("Tests", "The error rate allowed. Default: 0.05.", metavar="P")
]
