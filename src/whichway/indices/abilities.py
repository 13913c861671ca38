"""What an index can do. Each says so in its own file, so no other code needs to know its name."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from whichway.core.callables import name_of, own_options, unwrapped

Index = TypeVar("Index", bound=Callable[..., Any])

TRANSFER_ENTROPY = "transfer entropy"


class Abilities(NamedTuple):
    """The defaults are what is assumed of a function that declares nothing."""

    label: str
    citation: str
    """The index and its source, as words for a methods paragraph."""
    unit: str = ""
    cost: float | None = None
    """Roughly its time over that of `te_ksg`, with default options."""
    estimand: str = ""
    """The quantity that it estimates, where a system may have a closed form for that."""
    vectors: bool = False
    directional: bool = True
    """Whether a value beyond its null in one direction is evidence for that direction."""
    delays: bool = False
    conditions: bool = False
    built_in: str = ""
    """Its id, if it is one of ours."""
    batches: bool = False
    """For one of ours, whether it takes many surrogates in one call, and shares its work on y."""


def declare(label: str, citation: str, **others: Any) -> Callable[[Index], Index]:
    """Decorate an index with its `Abilities`. Its signature tells of delays and conditions.

    Parameters
    ----------
    label
        The index's name in figures and tables.
    citation
        The index and its source, as words for a methods paragraph.
    **others
        Further fields of `Abilities`.

    Returns
    -------
    callable
        The decorator.

    Examples
    --------
    >>> from whichway.indices.abilities import declare
    >>> @declare("Lagged r", "lagged correlation", unit="correlation", cost=0.01)
    ... def lagged(x, y, delay=1):
    ...     return (x[:-delay] * y[delay:]).mean(), (y[:-delay] * x[delay:]).mean()
    """

    def decorate(index: Index) -> Index:
        vars(index)["abilities"] = Abilities(label, citation, **others)
        return index

    return decorate


declare_transfer_entropy = partial(declare, unit="nats", estimand=TRANSFER_ENTROPY)
# These compare simultaneous states, and exceed their null both ways once series are coupled at all.
declare_cross_map = partial(declare, directional=False)


def abilities(index: Callable[..., Any]) -> Abilities:
    """Return the abilities of any index: a function, a partial, a callable object or a plug-in.

    Parameters
    ----------
    index
        It need not have declared any.

    Returns
    -------
    Abilities
        What it declares, and what its signature tells.

    Examples
    --------
    >>> import whichway as ww
    >>> from whichway.indices.abilities import abilities
    >>> abilities(ww.indices.te_ksg).unit, abilities(ww.indices.ccm).directional
    ('nats', False)
    """
    inner, name, options = unwrapped(index), name_of(index), open_options(index)
    found = getattr(inner, "abilities", None)
    if not isinstance(found, Abilities):
        found = Abilities(name, name)
    # functools.wraps gives anyone's function the module and the attributes of ours.
    elif inner.__module__.startswith(f"{__package__}.") and not hasattr(inner, "__wrapped__"):
        found = found._replace(built_in=inner.__name__)
    return found._replace(delays="delay" in options, conditions="condition" in options)


def open_options(index: Callable[..., Any]) -> set[str]:
    """The parameters that an index names, less those that a plug-in's entry fixes."""
    return set(inspect.signature(index).parameters) - set(own_options(index))
