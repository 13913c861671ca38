"""`whichway over-time`."""


def over_time() -> None:
    """Not built yet."""
    raise NotImplementedError
