"""The versions of the installed packages that an import brings in."""

import functools
import sys
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# These draw progress bars, count threads, fetch checked files or install: they change no value.
_INERT = {"rich", "threadpoolctl", "requests", "pip", "setuptools"}


@functools.cache
def versions_behind(module: str) -> dict[str, str]:
    """By distribution: that of a top-level module, and all that it requires."""
    if module in sys.stdlib_module_names:
        return {}
    # Most distributions bear their module's name, and listing all of them is slow.
    waiting = [module] if version_of(module) else list(_distributions().get(module, []))
    found: dict[str, str] = {}
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in found and name not in _INERT and (version := version_of(name)):
            found[name] = version
            needs = map(Requirement, metadata.requires(name) or [])
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return found


def version_of(distribution: str) -> str | None:
    """What is installed now, if anything."""
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


_distributions = functools.cache(metadata.packages_distributions)
