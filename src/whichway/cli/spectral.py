"""`whichway spectral`."""


def spectral() -> None:
    """Not built yet."""
    raise NotImplementedError
