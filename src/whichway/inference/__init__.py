"""Whether an index is larger than chance would make it."""

from whichway.core.montecarlo import Test
from whichway.inference.testing import Significance, significance

__all__ = ["Significance", "Test", "significance"]
