"""From cells to a cube, through the files between the steps."""

import json
from dataclasses import replace

import numba
import numpy as np
import pytest
import xarray as xr

from whichway import cubes, perturbations, systems
from whichway.studies.assembly import assemble
from whichway.studies.estimates import estimate, read_estimates, write_estimates
from whichway.studies.experiments.experiment import Method
from whichway.studies.experiments.series import perturb, read_series, simulate, write_series
from whichway.studies.sweep import Step


def run(experiment, folder):
    parts = []
    for shard in experiment.shards():
        write_series(perturb(shard, simulate(shard)), folder / "series")
        write_estimates(estimate(shard, "last", [folder / "series"]), folder / "estimates")
        parts.append(read_estimates(folder / "estimates"))
    cubes.write_cube(assemble("test", experiment, parts), folder / "cube.nc")
    return cubes.open_cube(folder / "cube.nc")


@pytest.mark.parametrize("shard_points", [1, 250, 10**6])
@pytest.mark.parametrize("seed_step", [0, 3])
def test_every_value_lands_at_its_coordinates(experiment, tmp_path, shard_points, seed_step):
    changed = replace(experiment, shard_points=shard_points, perturbation_seed_step=seed_step)
    value = run(changed, tmp_path).value.sel(method_name="last")
    assert value.dims == ("direction", "perturbation", "T", "coupling_xy", "coupling_yx", "run")
    assert value.size == 2 * len(experiment.cells) == 2 * 2 * 24
    for T, (j, k), r, _ in experiment.cells:
        x, y = systems.henon_bi(T, j * 0.01, k * 0.01, b_y=0.1, seed=101 * r)
        noisy = perturbations.noise_y(x, y, seed=7 + seed_step * r)[1]
        offset = 100 if T == 30 else 0
        found = value.sel(T=T, coupling_xy=j / 100, coupling_yx=k / 100, run=r).values.tolist()
        assert found == [[10 * x[-1] + offset, x[-1] + offset], [y[-1], noisy[-1]]]


def test_a_cube_says_how_it_was_made(experiment, tmp_path):
    cube = run(experiment, tmp_path)
    assert json.loads(cube.attrs["options"]) == {
        "20": {"last": {}},
        "30": {"last": {"offset": 100}},
    }
    assert json.loads(cube.attrs["units"]) == {"last": "metres"}
    assert json.loads(cube.attrs["system_options"]) == {"b_y": 0.1}
    assert (cube.attrs["study"], cube.attrs["experiment"]) == ("test", "small")
    assert cube.seconds.dims == tuple(d for d in cube.value.dims if d != "direction")
    assert (cube.seconds > 0).all()


def test_each_nan_keeps_its_reason(experiment, tmp_path):
    changed = replace(
        experiment,
        hundredths={"coupling_xy": [0, 900], "coupling_yx": [2]},
        runs=list(range(10)),
        perturbations={"missing_20": Step(perturbations.missing_20, {})},
        perturbation_seed_step=1,
    )
    cube = run(changed, tmp_path)
    notes = cubes.notes(cube)
    assert set(notes.sel(coupling_xy=0).values.flat) == {"", "a gap"}
    assert set(notes.sel(coupling_xy=9).values.flat) == {"the simulated orbit diverged"}
    np.testing.assert_array_equal(notes != "", cube.value.sel(direction="xy").isnull())


def test_a_call_that_compiled_is_timed_again(experiment):
    (shard,), calls = experiment.shards(), []
    kernel, index = numba.njit(lambda: 0), experiment.methods["last"].function

    def compiles_late(x, y):
        calls.append(kernel() if len(calls) >= 5 else 0)
        return index(x, y)

    experiment.methods["last"] = Method(compiles_late, {20: {}, 30: {}})
    estimate(shard, "last")
    assert len(calls) == len(shard.cells) + 1


def test_an_error_in_an_index_names_the_cell(experiment):
    (shard,) = experiment.shards()
    experiment.methods["last"] = Method(lambda x, y: 1 / 0, {20: {}})
    with pytest.raises(ZeroDivisionError, match=r"T = 20, coupling 0\.00, 0\.02, run 0 scale_x"):
        estimate(shard, "last")


def test_truncated_files_are_refused(experiment, tmp_path):
    run(experiment, tmp_path)
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(ValueError, match="delete it"):
        next(read_series(tmp_path / "series", experiment.cells))
    with pytest.raises(ValueError, match="delete it"):
        read_estimates(tmp_path / "estimates")
    with pytest.raises(OSError, match=r"cube\.nc"):
        cubes.open_cube(tmp_path / "cube.nc")


def test_a_failed_write_leaves_nothing(tmp_path):
    def pairs():
        yield np.zeros(3), np.zeros(3)
        raise OSError("no space")

    with pytest.raises(OSError, match="no space"):
        write_series(pairs(), tmp_path / "series")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("attrs", "message"), [({}, "not a cube"), ({"format_version": 2}, "format 2")]
)
def test_other_formats_are_refused(tmp_path, attrs, message):
    cubes.write_cube(xr.Dataset(attrs=attrs), tmp_path / "other.nc")
    with pytest.raises(ValueError, match=message):
        cubes.open_cube(tmp_path / "other.nc")
