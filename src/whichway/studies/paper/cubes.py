"""One experiment's estimates as a cube."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from whichway import __version__
from whichway.cubes import FORMAT_VERSION
from whichway.studies.paper.estimates import Estimates
from whichway.studies.paper.experiment import Experiment


def assemble(
    study: str, experiment: Experiment, estimates: Mapping[str, Sequence[Estimates]]
) -> xr.Dataset:
    """Build the cube from each method's estimates, which are listed in the order of the shards."""
    axes = {"method_name": list(estimates), **experiment.axes}
    parts = list(estimates.values())
    xy = np.stack([_arrange(experiment, [shard.xy for shard in part]) for part in parts])
    yx = np.stack([_arrange(experiment, [shard.yx for shard in part]) for part in parts])
    seconds = np.stack([_arrange(experiment, [shard.seconds for shard in part]) for part in parts])

    meanings = sorted({"", *(note for part in parts for shard in part for note in shard.notes)})
    code = {note: number for number, note in enumerate(meanings)}
    codes = [
        _arrange(experiment, [np.array([code[n] for n in shard.notes], np.int32) for shard in part])
        for part in parts
    ]

    options = {
        T: {method: experiment.methods[method].options[T] for method in estimates}
        for T in experiment.lengths
    }
    overrides = [
        {"method": method, "T": T, "coupling": [j / 100 for j in hundredths], "options": chosen}
        for method in estimates
        for T, hundredths, chosen in experiment.methods[method].overrides
    ]
    units = {method: max(shard.unit for shard in part) for method, part in estimates.items()}
    perturbations = {name: step.options for name, step in experiment.perturbations.items()}
    return xr.Dataset(
        {
            "value": (("method_name", "direction", *experiment.axes), np.stack([xy, yx], axis=1)),
            "seconds": (tuple(axes), seconds, {"units": "s"}),
            "note": (tuple(axes), np.stack(codes), {"meanings": json.dumps(meanings)}),
        },
        coords={**axes, "direction": ["xy", "yx"]},
        attrs={
            "study": study,
            "experiment": experiment.name,
            "system": experiment.system.function.__name__,
            "system_options": json.dumps(experiment.system.options),
            "perturbation_options": json.dumps(perturbations),
            "perturbation_seed_step": experiment.perturbation_seed_step,
            "options": json.dumps(options),
            "overrides": json.dumps(overrides),
            "units": json.dumps(units),
            "whichway_version": __version__,
            "format_version": FORMAT_VERSION,
        },
    )


def _arrange(experiment: Experiment, shards: Sequence[NDArray]) -> NDArray:
    """Put one number for each pair of each shard in its place along `experiment.axes`."""
    table = np.empty((experiment.variants, len(experiment.cells)), shards[0].dtype)
    for shard, numbers in zip(experiment.shards, shards, strict=True):
        if len(numbers) != shard.pairs:
            raise ValueError(f"{shard} has {shard.pairs} pairs but {len(numbers)} estimates")
        table[:, shard.share] = numbers.reshape(-1, experiment.variants).T
    return table.reshape([len(labels) for labels in experiment.axes.values()])
