"""The largest input that is read."""

from gzip import GzipFile
from typing import IO

MOST_BYTES = 500 * 10**6
MOST_CELLS = 50 * 10**6
MOST_COLUMNS = 2000


def check_bytes(size: int) -> None:
    """Refuse a file that is too large."""
    if size > MOST_BYTES:
        raise ValueError(
            f"it holds more than {MOST_BYTES // 10**6} MB; save only the rows and columns you need"
        )


def read(file: IO[bytes] | GzipFile) -> bytes:
    """All of a pipe or a compressed stream, whose size cannot be checked beforehand."""
    data = file.read(MOST_BYTES + 1)
    check_bytes(len(data))
    return data


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too large."""
    if columns > MOST_COLUMNS:
        raise ValueError(
            f"it has {columns:,} columns and the limit is {MOST_COLUMNS:,}; "
            "each series should be a column, and each time a row"
        )
    if rows * columns > MOST_CELLS:
        raise ValueError(
            f"it has {rows * columns:,} cells and the limit is {MOST_CELLS:,}; "
            "save only the rows and columns you need"
        )
