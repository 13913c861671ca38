"""Compiled code on disk, kept so that no race and no fault of the disk can change a value.

Numba's own cache has an index that points at numbered data files, and two processes can cross
them. Here an entry is one file. It is named after all that its code was made from, and begins with
a checksum of that name and its content. Whatever cannot be read or written is compiled instead.
"""

import functools
import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, config, serialize
from numba.core.runtime import rtsys

from whichway.core.atomic import replacing

_CORE = Path(__file__).parent
_VERSIONS = sys.version, numba.__version__, llvmlite.__version__, np.__version__
_CHECKSUM_BYTES = 32


def cache_for(function: Callable[..., Any]) -> Any:
    """Return what a dispatcher keeps as its `_cache`."""
    try:
        return _Cache(function)
    except (RuntimeError, OSError):
        # No folder can be written to, or there is no source to go by.
        return caching.NullCache()


class _Cache(caching.FunctionCache):
    """Numba still chooses the folder, and serialises the code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file: Any = _Entries(Path(self.cache_path), function)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):
            # Numba would first load all of its compiler, and SciPy's linear algebra with that.
            # Code that is already compiled needs only the runtime.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


class _Entries:
    """In place of Numba's `IndexDataCacheFile`. A key holds the signature and the processor."""

    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        self._folder, self._file = folder, Path(inspect.getfile(function))
        self._name = f"{self._file.stem}.{function.__name__}"
        self._line = function.__code__.co_firstlineno
        self._imported = _shared_at_import(), _hash(self._file)

    def load(self, key: Any) -> Any:
        path = self._path(key)
        stored = path.read_bytes()
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != _checksum(path, content):
            return None
        # Two types can print alike.
        own_key, data = pickle.loads(content)
        return data if own_key == key else None

    def save(self, key: Any, data: Any) -> None:
        path, content = self._path(key), serialize.dumps((key, data))
        with replacing(path, shared=True) as partial:
            partial.write_bytes(_checksum(path, content) + content)

    def flush(self) -> None:
        for path in self._folder.glob(f"{self._name}-*.code"):
            path.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        if self._imported != (_shared(), _hash(self._file)):
            raise OSError("the source has changed since it was imported")
        settings = [getattr(config, name) for name in ("BOUNDSCHECK", "OPT", "DEBUGINFO_DEFAULT")]
        causes = repr((key, self._line, self._imported, _VERSIONS, settings))
        digest = hashlib.sha256(causes.encode()).hexdigest()[:32]
        return self._folder / f"{self._name}-{digest}.code"


def _shared() -> str:
    """Hash the code that may be inlined into a kernel of any file."""
    kernels = sorted(_CORE.glob("kernels/*.py"))
    return _hash(_CORE / "compiled.py", _CORE / "embedding.py", *kernels)


_shared_at_import = functools.cache(_shared)


def _hash(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + content).digest()
