"""Fingerprints of code and settings, by which the workflow knows that a result is out of date."""

import ast
import functools
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]
_LENGTH = 12


def digest(*values: Any) -> str:
    """Return a short hash of values that JSON can hold."""
    text = json.dumps(values, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:_LENGTH]


def code_digest(*names: str, package: Path = _PACKAGE) -> str:
    """Hash the named modules or subpackages, and every module of the package that they import.

    A name may be written `systems.gaussian`, `whichway.systems.gaussian` or `systems/gaussian.py`.
    """
    waiting = []
    for name in names:
        relative = name.removesuffix(".py").removeprefix(f"{package.name}.").replace(".", "/")
        path = package / relative
        files = list(path.rglob("*.py")) or list(path.parent.glob(f"{path.name}.py"))
        if not files:
            raise ValueError(f"{package.name} has no module {name!r}")
        waiting += files
    hashes: dict[str, str] = {}
    while waiting:
        file = waiting.pop()
        if (key := file.relative_to(package).as_posix()) not in hashes:
            source = file.read_bytes()
            hashes[key] = hashlib.sha256(source).hexdigest()
            waiting += _imported_files(source, file, package)
    return digest(hashes)


def _imported_files(source: bytes, file: Path, package: Path) -> Iterator[Path]:
    """Yield the file that defines each name that `file` imports from the package."""
    here = file.parent.relative_to(package.parent).parts
    for level, parts in _imports(source):
        if level:
            parts = (*here[: len(here) + 1 - level], *parts)
        # The version is no code, and following it would reach everything that the package exports.
        if parts[0] != package.name or parts[-1] == "__version__":
            continue
        # The last part is a module, or else a name in the module before it.
        path = package.parent.joinpath(*parts)
        candidates = [
            candidate
            for module in (path, path.parent)
            for candidate in (module / "__init__.py", module.with_suffix(".py"))
        ]
        yield from [candidate for candidate in candidates if candidate.is_file()][:1]


@functools.cache
def _imports(source: bytes) -> list[tuple[int, tuple[str, ...]]]:
    """List each imported name, split at its dots, with the number of dots that lead it."""
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found += [(0, tuple(alias.name.split("."))) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = node.module.split(".") if node.module else []
            found += [(node.level, (*module, alias.name)) for alias in node.names]
    return found
