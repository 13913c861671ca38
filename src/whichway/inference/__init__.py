"""Whether an index is larger than chance would make it."""

from whichway.inference.significance import Significance, Test, significance

__all__ = ["Significance", "Test", "significance"]
