"""Which of two time series drives the other?"""

from whichway import indices, perturbations, systems
from whichway.parallel import set_threads

__version__ = "0.1.0"
__all__ = ["__version__", "indices", "perturbations", "set_threads", "systems"]
