"""One experiment's results as a labelled array, and its NetCDF file. See docs/cubes.md."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from whichway import __version__
from whichway.atomic import replacing
from whichway.study.estimates import Estimates
from whichway.study.experiment import Experiment

FORMAT_VERSION = 1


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


def write_cube(cube: xr.Dataset, path: str | Path) -> None:
    """Write `cube` to `path`, which never holds part of a file."""
    # With checksums, a damaged file fails to open and does not pass for other numbers.
    encoding = {name: {"zlib": True, "complevel": 1, "fletcher32": True} for name in cube.data_vars}
    with replacing(path) as partial:
        cube.to_netcdf(partial, engine="netcdf4", encoding=encoding)


def open_cube(path: str | Path) -> xr.Dataset:
    """Read a whole cube into memory and close its file."""
    try:
        cube = xr.load_dataset(path, engine="netcdf4", decode_timedelta=False)
    except (OSError, RuntimeError) as error:
        error.add_note(f"If {path} is damaged, delete it and run again.")
        raise
    found = cube.attrs.get("format_version")
    if found is None:
        raise ValueError(f"{path} is not a cube: it has no format_version")
    if found != FORMAT_VERSION:
        raise ValueError(f"{path} has cube format {found}; this whichway reads {FORMAT_VERSION}")
    return cube


def open_cubes(paths: Iterable[str | Path]) -> dict[str, xr.Dataset]:
    """Read the cubes of one study, by their experiments."""
    return {cube.attrs["experiment"]: cube for cube in map(open_cube, paths)}


def values_checksum(cube: xr.Dataset) -> str:
    """Return the SHA-256 of the values alone: the file also holds timings, which never repeat."""
    values = cube.value.values
    # NaN has many bit patterns, and processors differ in which they produce.
    return hashlib.sha256(np.where(np.isnan(values), np.nan, values).astype("<f8").data).hexdigest()


def notes(cube: xr.Dataset, variable: str = "note") -> xr.DataArray:
    """Return, as text, why each undefined value is NaN. A defined value has the empty string.

    `variable` may name another variable that holds text in the same way.
    """
    codes = cube[variable]
    meanings = np.array(json.loads(codes.attrs["meanings"]), dtype=object)
    return xr.DataArray(meanings[codes.values], codes.coords, codes.dims)


def _arrange(experiment: Experiment, shards: Sequence[NDArray]) -> NDArray:
    """Put one number for each pair of each shard in its place along `experiment.axes`."""
    table = np.empty((experiment.variants, len(experiment.cells)), shards[0].dtype)
    for shard, numbers in zip(experiment.shards, shards, strict=True):
        if len(numbers) != shard.pairs:
            raise ValueError(f"{shard} has {shard.pairs} pairs but {len(numbers)} estimates")
        table[:, shard.share] = numbers.reshape(-1, experiment.variants).T
    return table.reshape([len(labels) for labels in experiment.axes.values()])
