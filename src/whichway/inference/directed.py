"""Calling any index for one direction at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from whichway.core.callables import Wrapper, fixed_options, name_of
from whichway.core.parallel import ALWAYS
from whichway.core.progress import Meter, progress_bar
from whichway.core.results import Result
from whichway.core.series import Surrogates
from whichway.indices.abilities import abilities, open_options
from whichway.plugins.answers import as_result


class Directed:
    """An index as a function of (source, target). It may return a `Result` or `(xy, yx)`."""

    def __init__(self, index: Callable[..., Any]) -> None:
        self.function = index
        self.name = name_of(index)
        self.abilities = abilities(index)
        self.built_in = self.abilities.built_in
        self.fixed = fixed_options(index)
        self._meter: Meter | None = None
        self.options = open_options(index)
        # An index says that it is slow by offering to show progress.
        self.slow = "progress" in self.options

    def accepted(self, **options: Any) -> dict[str, Any]:
        """Those of `options` that the index names in its signature, and leaves open."""
        return {name: value for name, value in options.items() if name in self.options}

    def work(self, rows: int) -> int:
        """What a call on `rows` rows counts for, when `spread` decides whether threads pay."""
        # Whole calls share out better than the parts of one, so they pay at fewer rows.
        return ALWAYS if self.slow else 4 * rows

    @contextmanager
    def metered(
        self, name: str, total: int, wanted: bool = True
    ) -> Iterator[Callable[[int], None]]:
        """Announce the cost of `total` calls and show their progress, if the index is slow."""
        with progress_bar(name, wanted and self.slow) as report:
            meter = Meter(name, total, report)
            self._meter = meter if wanted and self.slow else None
            yield meter.reach

    def each(self, sources: Sequence[Any], target: Any, **options: Any) -> list[float]:
        """The value for each of several sources of one shape."""
        # A plug-in entry copies its arguments.
        if not (self.built_in and self.abilities.batches) or isinstance(self.function, Wrapper):
            return [self(source, target, **options).xy for source in sources]
        surrogates = Surrogates(sources)
        self.function(surrogates, target, **options | self.accepted(direction="xy"))
        return surrogates.values

    def __call__(self, source: Any, target: Any, **options: Any) -> Result:
        fixed = self.accepted(direction="xy", progress=False)
        if not self.built_in:
            # It may change what it is given, and every surrogate is tried on the same target.
            source, target = deepcopy((source, target))
        found = self.function(source, target, **options | fixed)
        if self._meter:
            self._meter.count()
        return as_result(found, self.name, len(target))
