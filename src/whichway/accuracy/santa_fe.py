"""The stretch of Santa Fe data set B that studies of transfer entropy use."""

from pathlib import Path

import numpy as np
import pandas as pd

from whichway.accuracy.cases import Pair

# Counted from 1, both included.
FIRST_ROW, LAST_ROW = 2350, 3550


def read_santa_fe(location: str | Path) -> Pair:
    """Return breathing and heart rate from the path or URL of the whole data set."""
    try:
        table = pd.read_csv(
            location, sep=r"\s+", comment="%", header=None, nrows=LAST_ROW, dtype=float
        )
    except OSError as error:
        raise OSError(f"could not read Santa Fe B from {location}: {error}") from error
    except ValueError as error:
        raise ValueError(f"{location} is not Santa Fe B, a table of numbers: {error}") from error
    stretch = table.to_numpy()[FIRST_ROW - 1 :]
    if table.shape != (LAST_ROW, 3) or not np.isfinite(stretch).all():
        raise ValueError(
            f"{location} is not Santa Fe B, which has at least {LAST_ROW} full rows of heart rate, "
            "chest volume and blood oxygen"
        )
    return stretch[:, 1], stretch[:, 0]
