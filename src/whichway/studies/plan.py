"""The names of a study's intermediate files, which decide what is computed again.

    series/<group>/<shard>/<stage>.<digest>.<batch>.f64
    estimates/<group>/<shard>/<method>.<digest>.<batch>.npz

The digest covers the code, versions and settings behind a file, so one that exists is up to date.

The batch keeps indices apart. When Snakemake has to remake a temporary file for one job, it reruns
every job that reads that file. So estimates that exist stay tied to the batch of series that they
were made from, and the missing ones are given a new batch of the same series.
"""

import functools
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from whichway.core.atomic import SUFFIX
from whichway.indices.abilities import abilities
from whichway.studies.digests import Digest, code_digest, digest, function_digest
from whichway.studies.sweep import Shard, Sweep

SERIES = "series/{group}/{shard}/{stage}.{digest}.{batch}.f64"
ESTIMATES = "estimates/{group}/{shard}/{method}.{digest}.{batch}.npz"

_UNKNOWN_COST = 1000


class Plan:
    """Names the files under `folder`, given what is there now, and ranks the jobs.

    `scripts` is the text of whatever drives the jobs that make them.
    """

    def __init__(self, sweeps: Iterable[Sweep], folder: str | Path, scripts: str = "") -> None:
        self._scripts = digest(scripts)
        self.sweeps, self._folder = {sweep.name: sweep for sweep in sweeps}, Path(folder)
        self._jobs = {name: sweep.jobs() for name, sweep in self.sweeps.items()}
        self._shards = {
            (shard.group, shard.number, key): shard
            for jobs in self._jobs.values()
            for shard, method in jobs
            for key in (method, "")
        }
        stored = [sweep.shards() for sweep in self.sweeps.values() if sweep.stages]
        stored.sort(key=lambda shards: sum(shard.sweep.seconds(shard) for shard in shards))
        self._ranks = {(one.group, one.number): n for n, one in enumerate(chain(*stored))}
        # On demand, because each job on a cluster makes a plan and needs little of it.
        self._code, self._function = functools.cache(code_digest), functools.cache(function_digest)
        self._cells = functools.cache(lambda *key: digest(self._shards[key].cells))
        self._batch = functools.cache(self._next_batch)

    def shard(self, group: str, number: int, method: str = "") -> Shard:
        return self._shards[group, number, method]

    def series(self, shard: Shard, batch: int | str, stage: str = "") -> str:
        """The file of a stage; by default the last, which the methods read."""
        stage = stage or shard.sweep.stages[-1]
        return self._path(SERIES, shard, stage=stage, digest=self.digest(shard).hash, batch=batch)

    def inputs(self, shard: Shard, batch: int | str) -> list[str]:
        """The files that a job of `shard` reads."""
        series = [self.series(shard, batch)] if shard.sweep.stages else []
        return series + [(self._folder / name).as_posix() for name in shard.sweep.files(shard)]

    def estimates(self, sweep: Sweep, *methods: str) -> list[str]:
        """The files of `sweep.jobs()`, or of those with these methods."""
        jobs = self._jobs[sweep.name]
        return [self._estimate(shard, one) for shard, one in jobs if not methods or one in methods]

    def digest(self, shard: Shard, method: str = "") -> Digest:
        """A hash of all that is behind a method's estimates or, with none, the shard's series."""
        cells = self._cells(shard.group, shard.number, "" if shard.sweep.stages else method)
        return digest(self._recipe(shard, method), cells)

    def cube_digest(self, sweep: Sweep) -> str:
        """A hash of the estimates and labels in a cube, however they are cut into shards."""
        recipes = {(one, self._recipe(shard, one).hash) for shard, one in self._jobs[sweep.name]}
        labels = list(sweep.methods), sweep.cells, sweep.axes, sweep.attrs, sweep.constants
        return digest(sorted(recipes), labels).hash

    def priority(self, shard: Shard, method: str = "") -> float:
        """Rank a job: simulating `shard` is between 1 and 2, applying a method between 2 and 3.

        So a simulation starts only when no estimate is waiting. Every shard then on disk has a
        job running, and there are never more shards on disk than cores.
        """
        # Slow methods go first, which leaves short jobs to fill the cores at the end. One that
        # declares no cost may be the slowest of all, and is the likeliest to stop the run.
        cost = abilities(shard.sweep.methods[method].function).cost if method else None
        if not shard.sweep.stages:
            return 3 - 1 / (2 + (cost or _UNKNOWN_COST) * shard.sweep.seconds(shard, method))
        rank = self._ranks[shard.group, shard.number] + (1 / (1 + cost) if cost else 0)
        return (3 if method else 2) - (rank + 1) / (len(self._ranks) + 1)

    def remove_abandoned_series(self) -> None:
        """Delete the series that an interrupted run left, if their code or settings are gone."""
        for shard in (self.shard(*key) for key in self._ranks):
            batches = {_batch(self._estimate(shard, method)) for method in shard.sweep.methods}
            wanted = {self.series(shard, b, stage) for b in batches for stage in shard.sweep.stages}
            for path in Path(self.series(shard, 0)).parent.glob("*"):
                if path.as_posix().removesuffix(SUFFIX) not in wanted:
                    path.unlink()

    def _estimate(self, shard: Shard, method: str) -> str:
        fields: dict[str, Any] = {"method": method, "digest": self.digest(shard, method).hash}
        batch = self._batch(shard.group, shard.number) if shard.sweep.stages else 0
        made = _matches(self._path(ESTIMATES, shard, **fields, batch="*"))
        return min(made, key=_batch, default=self._path(ESTIMATES, shard, **fields, batch=batch))

    def _next_batch(self, group: str, number: int) -> int:
        """That of any series still on disk; otherwise one that nothing has read."""
        shard = self.shard(group, number)
        used = _matches(self._path(ESTIMATES, shard, method="*", digest="*", batch="*"))
        on_disk = _matches(self.series(shard, "*"))
        return max(map(_batch, on_disk), default=max(map(_batch, used), default=-1) + 1)

    def _recipe(self, shard: Shard, method: str) -> Digest:
        code = self._code(type(shard.sweep).__module__, "studies.estimates")
        return digest(self._scripts, code, shard.sweep.causes(shard, method), code=self._function)

    def _path(self, pattern: str, shard: Shard, **fields: int | str) -> str:
        # Snakemake's patterns have forward slashes on every system.
        name = pattern.format(group=shard.group, shard=shard.number, **fields)
        return (self._folder / name).as_posix()


def _matches(pattern: str) -> list[str]:
    return [path.as_posix() for path in Path(pattern).parent.glob(Path(pattern).name)]


def _batch(path: str) -> int:
    return int(path.split(".")[-2])
