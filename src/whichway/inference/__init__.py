"""Whether an index is larger than chance would make it."""

from whichway.inference.testing import Significance, Test, significance

__all__ = ["Significance", "Test", "significance"]
