"""Fingerprints of code and settings, by which the workflow knows that a result is out of date."""

import ast
import functools
import hashlib
import importlib.util
import json
from collections.abc import Callable, Iterable, Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from whichway.plugins.loading import searching
from whichway.plugins.wrappers import Plugin

_PACKAGE = Path(__file__).parents[1]
_LENGTH = 12
_LIBRARY = Path(ast.__file__).parent
_INSTALLED = ("site-packages", "dist-packages", "lib-dynload")

# A source file, and the folder from which its top-level module or package is imported.
_Source = tuple[Path, Path]
_Roots = Callable[[str], list[Path]]


def digest(*values: Any, code: Callable[[Any], str] | None = None) -> str:
    """Return a short hash of values that JSON can hold, and of functions by their code."""
    text = json.dumps(values, sort_keys=True, default=code or function_digest)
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
        waiting += [(file, package.parent) for file in files]
    return _follow(waiting, lambda top: [package.parent] * (top == package.name))


def function_digest(function: Callable[..., Any]) -> str:
    """Hash the code behind an index, a system or a perturbation, and a plug-in's options.

    A plug-in's code is its module, and what that imports from its own package, from whichway, and
    from anywhere else but Python's library and the installed packages.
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


def _follow(sources: Iterable[_Source], roots: _Roots) -> str:
    waiting, hashes = list(sources), {}
    while waiting:
        file, root = waiting.pop()
        if (key := file.relative_to(root).as_posix()) not in hashes:
            content = file.read_bytes()
            hashes[key] = hashlib.sha256(content).hexdigest()
            if file.name == "__init__.py":
                waiting += [(one, root) for one in file.parent.glob("templates/*.*")]
            if file.suffix == ".py":
                waiting += _imported_files(content, file.parent.relative_to(root).parts, roots)
    return digest(hashes)


def _imported_files(source: bytes, here: tuple[str, ...], roots: _Roots) -> Iterator[_Source]:
    """Yield the file that defines each name that a module of the package `here` imports."""
    for level, parts in _imports(source):
        if level:
            parts = (*here[: len(here) + 1 - level], *parts)
        # The version is no code, and following it would reach everything that the package exports.
        if parts[-1] != "__version__":
            yield from _defining_file(parts, roots(parts[0]))


def _defining_file(parts: tuple[str, ...], roots: list[Path]) -> list[_Source]:
    # The last part is a module, or else a name in the module before it.
    candidates = (
        (root.joinpath(*module[:-1], module[-1] + ending), root)
        for module in filter(None, (parts, parts[:-1]))
        for root in roots
        for ending in ("/__init__.py", *EXTENSION_SUFFIXES, ".py")
    )
    return [source for source in candidates if source[0].is_file()][:1]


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
