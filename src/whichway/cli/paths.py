"""Checks on output paths, made before the work so that none of it is lost."""

import os
from collections.abc import Collection
from pathlib import Path


def check_output(option: str, path: Path, suffixes: Collection[str], *sources: Path) -> None:
    """Refuse a path of the wrong kind, one that cannot be written, and an input file's."""
    if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
        raise ValueError(f"{option} {path} would overwrite the input; choose another name")
    if path.exists() and not path.is_file():
        raise ValueError(f"{option} {path} is not a file; give a file's name")
    if path.suffix.lower() not in suffixes:
        raise ValueError(f"{option} {path} must end in {' or '.join(suffixes)}")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir():
        raise ValueError(f"{option} {path} cannot be written: {folder} is not a folder")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise ValueError(f"{option} {path} cannot be written: permission denied")
