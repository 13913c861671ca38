"""`whichway batch`."""


def batch() -> None:
    """Not built yet."""
    raise NotImplementedError
