"""The way by which two series that have no direct link are connected."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache


class Routes:
    """The shortest paths along some links."""

    def __init__(self, links: Iterable[tuple[int, int]]) -> None:
        self._parents = defaultdict(list)
        for source, target in links:
            self._parents[target].append(source)
        self._into = cache(self._search)

    def _search(self, end: int) -> dict[int, list[int]]:
        """The shortest path to `end` from each of its ancestors, and from itself."""
        paths, waiting = {end: [end]}, [end]
        for node in waiting:
            for parent in self._parents[node]:
                if parent not in paths:
                    paths[parent] = [parent, *paths[node]]
                    waiting.append(parent)
        return paths

    def between(self, source: int, target: int) -> tuple[list[int], list[int]] | None:
        """The paths to both from the source or else from a third series, if there are such."""
        to_source, to_target = self._into(source), self._into(target)
        if source in to_target:
            return [source], to_target[source]
        forks = [
            (path, to_target[top])
            for top, path in to_source.items()
            if top in to_target and target not in path
        ]
        return min(forks, key=lambda fork: len(fork[0]) + len(fork[1]), default=None)
