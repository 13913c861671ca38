"""`whichway smap`."""


def smap() -> None:
    """Not built yet."""
    raise NotImplementedError
