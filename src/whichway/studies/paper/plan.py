"""The names of a study's intermediate files, which decide what is computed again.

    series/<experiment>/<shard>/<stage>.<digest>.<batch>.f64
    estimates/<experiment>/<shard>/<method>.<digest>.<batch>.npz

The digest covers all the code and settings behind a file, so a file that exists is up to date.

The batch keeps indices apart. When Snakemake has to remake a temporary file for one job, it reruns
every job that reads that file. So estimates that exist stay tied to the batch of series that they
were made from, and the missing ones are given a new batch of the same series.
"""

import functools
from collections.abc import Iterable
from pathlib import Path

from whichway.core.atomic import SUFFIX
from whichway.plugins.wrappers import Plugin
from whichway.studies.digests import code_digest, digest, function_digest
from whichway.studies.paper.experiment import Experiment, Shard

SERIES = "series/{experiment}/{shard}/{stage}.{digest}.{batch}.f64"
ESTIMATES = "estimates/{experiment}/{shard}/{method}.{digest}.{batch}.npz"

# Indices that are not listed are quick.
_SLOWEST_FIRST = ("ctir", "si2", "pi", "nlgc", "si1", "te_ksg", "egc", "ccm")


class Plan:
    """Names the files under `folder`, given what is there now, and ranks the jobs."""

    def __init__(self, experiments: Iterable[Experiment], folder: str | Path) -> None:
        self._folder = Path(folder)
        self._code = functools.cache(code_digest)
        self._function = functools.cache(function_digest)
        cheapest_first = sorted(experiments, key=lambda experiment: experiment.points)
        self._shards = {
            (experiment.name, shard.number): shard
            for experiment in cheapest_first
            for shard in experiment.shards
        }
        self._ranks = {key: rank for rank, key in enumerate(self._shards)}
        # On demand, because each job on a cluster makes a plan and needs little of it.
        self._estimates = functools.cache(self._name_estimates)

    def shard(self, experiment: str, number: int) -> Shard:
        return self._shards[experiment, number]

    def series(self, shard: Shard, batch: int | str, stage: str | None = None) -> str:
        """The file of a stage, `simulated` or `perturbed`; by default the one that indices read."""
        stage = stage or ("perturbed" if shard.experiment.perturbations else "simulated")
        return self._path(SERIES, shard, stage=stage, digest=self._digest(shard), batch=batch)

    def estimates(self, experiment: Experiment, method: str) -> list[str]:
        """The files of one method, in the order of the shards."""
        return [self._estimates(experiment.name, s.number)[method] for s in experiment.shards]

    def priority(self, shard: Shard, method: str | None = None) -> float:
        """Rank a job: simulating `shard` is between 1 and 2, applying an index between 2 and 3.

        So a simulation starts only when no estimate is waiting. Every shard then on disk has a
        job running, and there are never more shards on disk than cores.
        """
        # Slow indices go first, which leaves short jobs to fill the cores at the end.
        place = _SLOWEST_FIRST.index(method) if method in _SLOWEST_FIRST else len(_SLOWEST_FIRST)
        # A plug-in may be the slowest of all, and is the likeliest to stop the run.
        plugged = method and isinstance(shard.experiment.methods[method].function, Plugin)
        share = 0 if plugged else (place + 1) / (len(_SLOWEST_FIRST) + 2)
        rank = self._ranks[shard.experiment.name, shard.number] + share
        return (3 if method else 2) - (rank + 1) / (len(self._ranks) + 1)

    def remove_abandoned_series(self) -> None:
        """Delete the series that an interrupted run left, if their code or settings are gone."""
        for (name, number), shard in self._shards.items():
            batches = {_batch(path) for path in self._estimates(name, number).values()}
            stages = ("simulated", "perturbed")
            wanted = {self.series(shard, batch, stage) for batch in batches for stage in stages}
            for path in Path(self.series(shard, 0)).parent.glob("*"):
                if str(path).removesuffix(SUFFIX) not in wanted:
                    path.unlink()

    def _name_estimates(self, experiment: str, number: int) -> dict[str, str]:
        shard = self.shard(experiment, number)

        def name(method: str, fingerprint: str, batch: int | str) -> str:
            return self._path(ESTIMATES, shard, method=method, digest=fingerprint, batch=batch)

        # Series that are still on disk are used; otherwise the batch is one that nothing has read.
        used = [_batch(path) for path in _matches(name("*", "*", "*"))]
        on_disk = [_batch(path) for path in _matches(self.series(shard, "*"))]
        batch = max(on_disk, default=max(used, default=-1) + 1)

        names, series = {}, self._digest(shard)
        for method, (index, *options) in shard.experiment.methods.items():
            code = self._code("studies.paper.estimates"), self._function(index)
            fingerprint = digest(series, code, options)
            made = _matches(name(method, fingerprint, "*"))
            names[method] = min(made, key=_batch, default=name(method, fingerprint, batch))
        return names

    def _digest(self, shard: Shard) -> str:
        experiment = shard.experiment
        steps = [experiment.system, *experiment.perturbations.values()]
        return digest(
            self._code("studies.paper.series"),
            [(self._function(step.function), step.options) for step in steps],
            experiment.perturbation_seed_step if experiment.perturbations else None,
            experiment.axes,
            shard.count,
        )

    def _path(self, pattern: str, shard: Shard, **fields: int | str) -> str:
        name = pattern.format(experiment=shard.experiment.name, shard=shard.number, **fields)
        return str(self._folder / name)


def _matches(pattern: str) -> list[str]:
    return [str(path) for path in Path(pattern).parent.glob(Path(pattern).name)]


def _batch(path: str) -> int:
    return int(path.split(".")[-2])
