"""Many series with known direct links. Each system is a function `(T, size, seed) -> Network`.

Unless stated, a series is a multiple of its last value (its memory), plus its links, plus standard
normal noise. In `linear`, `curved` and `logistic`, equal shares of the series have 0, 1, 2 and 3
parents. Those and `products` draw each link's source, and its delay from 1 to 4. The first 500
steps are discarded. A series' link to itself is not listed. `NETWORKS` maps the names to the
functions.
"""

from collections.abc import Callable

from whichway.systems.networks.chaotic import henon_chain, lorenz96
from whichway.systems.networks.network import Links, Network
from whichway.systems.networks.unlinked import shared_season, shared_shocks, shared_trend
from whichway.systems.networks.wired import LONGEST_DELAY, chain, curved, linear, logistic, products

NETWORKS: dict[str, Callable[..., Network]] = {
    system.__name__: system
    for system in (
        *(linear, curved, products, chain, logistic, lorenz96, henon_chain),
        *(shared_season, shared_trend, shared_shocks),
    )
}
__all__ = ["LONGEST_DELAY", "NETWORKS", "Links", "Network", *NETWORKS]
