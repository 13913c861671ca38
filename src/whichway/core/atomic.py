"""Writing a file or a folder so that it is either whole or absent."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

Paths = Iterable[str | Path]
SUFFIX = ".partial"
_FULL = {errno.ENOSPC: "The disk is full", errno.EDQUOT: "The disk quota is used up"}
_PROBE_BYTES = 1 << 16


@contextmanager
def replacing(path: str | Path, *, shared: bool = False) -> Iterator[Path]:
    """Yield a name to write under; it moves to `path` if the block ends without error.

    A folder can take the place of nothing, or of an empty folder. Several processes may write a
    `shared` path at once.
    """
    partial = Path(f"{path}{f'.{os.urandom(8).hex()}' * shared}{SUFFIX}")
    try:
        partial.parent.mkdir(parents=True, exist_ok=True)
        # A killed writer leaves its files behind.
        _remove(partial)
        yield partial
        partial.replace(path)
    except (OSError, RuntimeError) as error:
        number = getattr(error, "errno", None)
        if (number := number if number in _FULL else _probe(partial.parent)) in _FULL:
            raise OSError(number, _FULL[number], str(path)) from error
        raise
    finally:
        _remove(partial)


def _probe(folder: Path) -> int | None:
    """The error of a plain write. HDF5 and NumPy report a full disk as something else."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(os.urandom(_PROBE_BYTES))
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        return error.errno
    return None


def write_text(path: str | Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()
