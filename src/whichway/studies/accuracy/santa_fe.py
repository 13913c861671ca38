"""The stretch of Santa Fe data set B that studies of transfer entropy use."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from whichway.core.arrays import Pair
from whichway.reading import read_table
from whichway.studies.downloads import download, is_url

# Counted from 1, both included.
FIRST_ROW, LAST_ROW = 2350, 3550


def read_santa_fe(location: str | Path, sha256: str) -> Pair:
    """Return breathing and heart rate from the path or URL of the whole data set.

    The checksum is of those numbers, since copies of the file differ in their layout.
    """
    try:
        with TemporaryDirectory() as folder:
            file = Path(folder, "download.txt") if is_url(location) else location
            if is_url(location):
                Path(file).write_bytes(download(str(location)))
            table = read_table(file)
        stretch = table.iloc[FIRST_ROW - 1 : LAST_ROW].to_numpy(float)
    except OSError as error:
        raise OSError(f"could not read Santa Fe B from {location}: {error}") from error
    except (TypeError, ValueError) as error:
        raise ValueError(f"{location} is not Santa Fe B, a table of numbers: {error}") from error
    if stretch.shape != (LAST_ROW - FIRST_ROW + 1, 3) or not np.isfinite(stretch).all():
        raise ValueError(
            f"{location} is not Santa Fe B, which has at least {LAST_ROW} full rows of heart rate, "
            "chest volume and blood oxygen"
        )
    pair = stretch[:, 1], stretch[:, 0]
    if (found := hashlib.sha256(np.array(pair, "<f8").tobytes()).hexdigest()) != sha256:
        raise ValueError(
            f"{location} is not Santa Fe B: its rows have the SHA-256 {found}. "
            "To use it even so, set tende.santa_fe_sha256 to that."
        )
    return pair
