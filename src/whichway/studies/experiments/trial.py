"""Trying plug-ins on one cell, so that one that cannot work stops a run before its long jobs."""

from collections.abc import Iterable
from dataclasses import replace

from whichway.plugins.wrappers import Plugin
from whichway.studies.estimates import estimate
from whichway.studies.experiments.experiment import Experiment
from whichway.studies.experiments.series import made_afresh


def try_plugins(experiment: Experiment, methods: Iterable[str]) -> None:
    """Run any plug-ins among `methods` and the steps before them. A wrong shape raises."""
    methods = list(methods)
    plugged = [name for name in methods if isinstance(experiment.methods[name].function, Plugin)]
    steps = [experiment.system, *experiment.perturbations.values()]
    if not (plugged or (methods and any(isinstance(step.function, Plugin) for step in steps))):
        return
    middle = {name: [grid[len(grid) // 2]] for name, grid in experiment.hundredths.items()}
    (shard,) = replace(
        experiment, lengths=experiment.lengths[:1], hundredths=middle, runs=experiment.runs[:1]
    ).shards()
    list(made_afresh(shard))
    for name in plugged:
        estimate(shard, name)
