"""Other people's indices, systems and perturbations. See docs/guides/plugins.md."""

# What the note of a cell begins with, if a plug-in raised there.
FAILED = "error in "


class PluginError(ValueError):
    """A plug-in cannot be used: it is not found, refuses its options or returns the wrong shape."""


class PluginFailure(ValueError):
    """A plug-in raised on some input. In a study, that cell is NaN and has this as its note."""
