"""Writing a file or a folder so that it is either whole or absent."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

Paths = Iterable[str | Path]
SUFFIX = ".partial"


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a name to write under; it moves to `path` if the block ends without error.

    A folder can take the place of nothing, or of an empty folder.
    """
    partial = Path(f"{path}{SUFFIX}")
    partial.parent.mkdir(parents=True, exist_ok=True)
    # A killed writer leaves its files behind.
    _remove(partial)
    try:
        yield partial
        partial.replace(path)
    finally:
        _remove(partial)


def write_text(path: str | Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
