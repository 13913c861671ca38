"""The stretch of Santa Fe data set B that studies of transfer entropy use."""

from pathlib import Path
from urllib.request import urlcleanup, urlretrieve

import numpy as np

from whichway.core.arrays import Pair
from whichway.reading import read_table

# Counted from 1, both included.
FIRST_ROW, LAST_ROW = 2350, 3550


def read_santa_fe(location: str | Path) -> Pair:
    """Return breathing and heart rate from the path or URL of the whole data set."""
    try:
        table = read_table(urlretrieve(str(location))[0] if "://" in str(location) else location)
        stretch = table.iloc[FIRST_ROW - 1 : LAST_ROW].to_numpy(float)
    except OSError as error:
        raise OSError(f"could not read Santa Fe B from {location}: {error}") from error
    except (TypeError, ValueError) as error:
        raise ValueError(f"{location} is not Santa Fe B, a table of numbers: {error}") from error
    finally:
        urlcleanup()
    if stretch.shape != (LAST_ROW - FIRST_ROW + 1, 3) or not np.isfinite(stretch).all():
        raise ValueError(
            f"{location} is not Santa Fe B, which has at least {LAST_ROW} full rows of heart rate, "
            "chest volume and blood oxygen"
        )
    return stretch[:, 1], stretch[:, 0]
