"""The files of each group, and the subject that each belongs to."""

import glob
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

MOST_FILES = 10**4


class Entry(NamedTuple):
    """One recording. `path` is as the user's pattern gave it."""

    path: str
    group: str
    subject: str

    @property
    def name(self) -> str:
        """The path as text that any file can hold."""
        return _text(self.path)


def _text(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def entries(groups: Mapping[Any, Any]) -> list[Entry]:
    """Every file of every group, which is a pattern, a list of them, or a mapping by subject."""
    found, homes = [], dict[str, str]()
    for group, given in ((str(name), given) for name, given in groups.items()):
        if isinstance(given, Mapping):
            paths, names = [*map(str, given.values())], [*map(str, given)]
        else:
            patterns = given if isinstance(given, list) else [given]
            matches = (path for one in patterns for path in _matching(str(one), group))
            paths = list({os.path.realpath(path): path for path in matches}.values())
            names = subjects([*map(_text, paths)])
        for path, subject in zip(paths, names, strict=True):
            if (real := os.path.realpath(path)) in homes:
                raise ValueError(f"{path} is listed twice: in {homes[real]} and in {group}")
            homes[real] = group
            found.append(Entry(path, group, subject))
    if not 2 <= len(found) <= MOST_FILES:
        raise ValueError(f"a comparison takes 2 to {MOST_FILES:,} files, and found {len(found):,}")
    return found


def _matching(pattern: str, group: str) -> list[str]:
    """A folder's files, or a pattern's. A plain name stands for itself, even if it is missing."""
    pattern = pattern if os.path.lexists(pattern) else os.path.expanduser(pattern)
    if os.path.isdir(pattern):
        pattern = os.path.join(glob.escape(pattern), "*")
    elif os.path.lexists(pattern) or not re.search(r"[*?[]", pattern):
        return [pattern]
    found = [path for path in glob.glob(pattern, recursive=True) if not os.path.isdir(path)]
    if not found:
        raise ValueError(f"no file matches {pattern}, of the group {group}, in {Path.cwd()}")
    return sorted(found)


def subjects(paths: Sequence[str]) -> list[str]:
    """What tells each path from the others: its words, less those that all have in one place.

    So `sub-01/rest/sub-01_rest.csv` is subject `01` beside `sub-02/rest/sub-02_rest.csv`.
    """
    # The suffix is no part of a subject, even where the files' formats differ.
    words = [re.findall(r"[^\W_]+", os.path.splitext(one.removesuffix(".gz"))[0]) for one in paths]

    def shared(word: str, place: int) -> bool:
        return all(one[place:][:1] == [word] for one in words)

    first = words[0]
    common = {
        at
        for place, word in enumerate(first)
        for at in (place, place - len(first))
        if shared(word, at)
    }
    names = [
        "-".join(dict.fromkeys(w for i, w in enumerate(one) if not {i, i - len(one)} & common))
        for one in words
    ]
    return names if all(names) and len(set(names)) == len(names) else list(paths)
