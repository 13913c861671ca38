"""Fingerprints of code and settings, by which the workflow knows that a result is out of date."""

import ast
import functools
import hashlib
import importlib.util
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from whichway.plugins.loading import searching
from whichway.plugins.wrappers import Plugin
from whichway.studies.versions import version_of, versions_behind

_PACKAGE = Path(__file__).parents[1]
_LENGTH = 12
_LIBRARY = Path(ast.__file__).parent
_INSTALLED = ("site-packages", "dist-packages", "lib-dynload")
_JOBS = (_PACKAGE.name, "studies", "jobs")

# A source file, and the folder from which its top-level module or package is imported.
_Source = tuple[Path, Path]
_Name = tuple[str, ...]
_Roots = Callable[[str], list[Path]]


class SourceChanged(RuntimeError):
    """A result would not be what its digest says."""

    def __init__(self, what: object) -> None:
        super().__init__(f"{what} changed during the run; start it again to use the new one")


@dataclass(frozen=True)
class Digest:
    """A short hash, with the source files and the installed versions that went into it."""

    hash: str
    files: dict[Path, str] = field(compare=False, repr=False)
    versions: dict[str, str] = field(compare=False, repr=False)

    def check(self) -> None:
        """Raise unless the files and versions are still those."""
        for file, checksum in self.files.items():
            if not file.is_file() or hashlib.sha256(file.read_bytes()).hexdigest() != checksum:
                raise SourceChanged(file)
        for name, version in self.versions.items():
            if version_of(name) != version:
                raise SourceChanged(f"The version of {name}")


def digest(*values: Any, code: Callable[[Any], Digest] | None = None) -> Digest:
    """Hash values that JSON can hold, other digests, and functions by their code."""
    files, versions = {}, {}

    def inner(value: Any) -> str:
        found = value if isinstance(value, Digest) else (code or function_digest)(value)
        files.update(found.files)
        versions.update(found.versions)
        return found.hash

    text = json.dumps(values, sort_keys=True, default=inner)
    return Digest(hashlib.sha256(text.encode()).hexdigest()[:_LENGTH], files, versions)


def script_digest(source: bytes) -> Digest:
    """Hash a script of the workflow, and all that it imports but the keeping of its job."""
    names = [parts for _, parts in _imports(source) if parts[:3] != _JOBS]
    roots = _only(_PACKAGE)
    return digest(hashlib.sha256(source).hexdigest(), _follow([], roots, names))


def code_digest(*names: str, package: Path = _PACKAGE) -> Digest:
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
        waiting += [(file, package.parent) for file in files]
    return _follow(waiting, _only(package))


def function_digest(function: Callable[..., Any]) -> Digest:
    """Hash the code behind an index, a system or a perturbation, and a plug-in's options.

    A plug-in's code is its module, and what that imports from its own package, from whichway, and
    from anywhere else but Python's library and the installed packages, which count by version.
    """
    if not isinstance(function, Plugin):
        return digest(code_digest(function.__module__), function.__name__)
    parts = tuple(str(function.source).partition(":")[0].split("."))
    roots = functools.cache(lambda top: _roots(top, installed=top in (parts[0], _PACKAGE.name)))
    with searching(function.folder):
        code = _follow(_defining_file(parts, roots(parts[0])), roots)
    return digest(code, code_digest("plugins.wrappers"), function.source, function.options)


def _roots(top: str, installed: bool) -> list[Path]:
    """The folders from which `top` is imported: several for a namespace package, or none."""
    try:
        spec = importlib.util.find_spec(top)
    except ValueError:
        spec = None
    if spec is None:
        return []
    places = spec.submodule_search_locations or [str(spec.origin)] * spec.has_location
    folders = [Path(place).parent for place in places]
    return [f for f in folders if installed or (f != _LIBRARY and f.name not in _INSTALLED)]


def _only(package: Path) -> _Roots:
    return lambda top: [package.parent] * (top == package.name)


def _follow(sources: Iterable[_Source], roots: _Roots, names: Iterable[_Name] = ()) -> Digest:
    """Hash what the sources and names lead to: by its text if in `roots`, or else by version."""
    waiting, imported = list(sources), list(names)
    hashes, files, versions = {}, {}, dict[str, str]()
    while waiting or imported:
        if imported:
            parts = imported.pop()
            if found := roots(parts[0]):
                waiting += _defining_file(parts, found)
            else:
                versions |= versions_behind(parts[0])
            continue
        file, root = waiting.pop()
        if (key := file.relative_to(root).as_posix()) not in hashes:
            content = file.read_bytes()
            hashes[key] = files[file] = hashlib.sha256(content).hexdigest()
            templates = list(file.parent.glob("templates/*.*"))
            if file.name == "__init__.py" or any(t.name.encode() in content for t in templates):
                waiting += [(one, root) for one in templates]
            if file.suffix == ".py":
                imported += _imported_names(content, file.parent.relative_to(root).parts)
    return Digest(digest(hashes, versions, sys.version_info[:2]).hash, files, versions)


def _imported_names(source: bytes, here: _Name) -> Iterator[_Name]:
    """Yield in full each name that a module of the package `here` imports."""
    for level, parts in _imports(source):
        # The version is no code, and following it would reach everything that the package exports.
        if parts[-1] != "__version__":
            yield (*here[: len(here) + 1 - level], *parts) if level else parts


def _defining_file(parts: tuple[str, ...], roots: list[Path]) -> list[_Source]:
    # The last part is a module, or else a name in the module before it.
    for module in filter(None, (parts, parts[:-1])):
        for root in roots:
            # This runs thousands of times as Snakemake starts, and paths are slower than strings.
            stem = os.path.join(root, *module)
            for ending in ("/__init__.py", *EXTENSION_SUFFIXES, ".py"):
                if os.path.isfile(stem + ending):
                    return [(Path(stem + ending), root)]
    return []


@functools.cache
def _imports(source: bytes) -> list[tuple[int, tuple[str, ...]]]:
    """List each imported name, split at its dots, with the number of dots that lead it."""
    found = []
    try:
        tree = ast.parse(source)
    except SyntaxError:
        # Whatever runs the import will report this.
        return []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found += [(0, tuple(alias.name.split("."))) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = node.module.split(".") if node.module else []
            found += [(node.level, (*module, alias.name)) for alias in node.names]
    return found
