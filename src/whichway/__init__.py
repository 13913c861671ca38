"""Which of two time series drives the other?"""

from typing import TYPE_CHECKING, Any

from whichway import indices, perturbations, systems
from whichway.inference import significance
from whichway.parallel import set_threads

if TYPE_CHECKING:
    from whichway.analysis import analyse

__version__ = "0.1.0"
__all__ = [
    "__version__",
    "analyse",
    "indices",
    "perturbations",
    "set_threads",
    "significance",
    "systems",
]


def __getattr__(name: str) -> Any:
    # `analyse` needs pandas, which takes longer to import than all the rest.
    if name == "analyse":
        from whichway.analysis import analyse

        return analyse
    raise AttributeError(f"module 'whichway' has no attribute {name!r}")
