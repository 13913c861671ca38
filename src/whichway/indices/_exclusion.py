"""Which rows the cross-mapped indices may not take as a row's neighbours."""

from typing import Literal, TypeAlias

from whichway.core import checks
from whichway.core.embedding import step
from whichway.core.kernels.nearest import FIRST_HIT

Exclude: TypeAlias = Literal["self", "first"]


def window(theiler: int, exclude: Exclude) -> int:
    """Check the two options, and return them as the neighbour search takes them."""
    checks.choice("exclude", exclude, ("self", "first"))
    theiler = step("theiler", theiler, 0)
    if exclude == "first" and theiler:
        raise ValueError('exclude="first" cannot be combined with a Theiler window')
    return FIRST_HIT if exclude == "first" else theiler
