"""Which time series drives which?"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whichway import discrete, indices, perturbations, systems
    from whichway.analysis import analyse
    from whichway.core.parallel import set_threads
    from whichway.followup import plot
    from whichway.followup.compare import compare
    from whichway.followup.cross_map import cross_map
    from whichway.followup.over_time import over_time
    from whichway.followup.smap import smap
    from whichway.followup.spectral import spectral
    from whichway.inference import significance

__version__ = "0.2.0"
__all__ = [
    "__version__",
    "analyse",
    "compare",
    "cross_map",
    "discrete",
    "indices",
    "over_time",
    "perturbations",
    "plot",
    "set_threads",
    "significance",
    "smap",
    "spectral",
    "systems",
]

_HOMES = {
    "analyse": "analysis",
    "compare": "followup.compare",
    "cross_map": "followup.cross_map",
    "over_time": "followup.over_time",
    "plot": "followup",
    "set_threads": "core.parallel",
    "significance": "inference",
    "smap": "followup.smap",
    "spectral": "followup.spectral",
}


def __getattr__(name: str) -> Any:
    # Numba and pandas are slow to import, so each part is loaded when it is first used.
    if name not in __all__:
        raise AttributeError(f"module 'whichway' has no attribute {name!r}")
    module = importlib.import_module(f"whichway.{_HOMES.get(name, name)}")
    return getattr(module, name) if name in _HOMES else module


def __dir__() -> list[str]:
    return __all__
