"""A study that is nothing but axes and a function."""

from dataclasses import replace

import numpy as np
import pytest

from whichway.core.checks import whole
from whichway.cubes import notes, open_cube, write_cube
from whichway.studies.assembly import assemble
from whichway.studies.plan import Plan
from whichway.studies.sweep import Step, Sweep

AXES = {"family": ["chain", "star"], "size": [3, 5, 8]}


def rich(family, size, *, scale):
    return {"score": scale * size, "links": (size, -size), "note": family * (size == 5)}


def poor(family, size):
    return {"score": len(family)}


@pytest.mark.parametrize("shard_cells", [1, 4, 100])
def test_every_variable_lands_at_its_coordinates(shard_cells, tmp_path):
    methods = {"rich": Step(rich, {"scale": 2}), "poor": Step(poor, {})}
    sweep = Sweep("toy", AXES, methods, shard_cells, attrs={"about": {"a": 1}})
    write_cube(assemble("test", sweep), tmp_path / "toy.nc")
    cube = open_cube(tmp_path / "toy.nc")
    assert cube.score.dims == cube.seconds.dims == ("method_name", "family", "size")
    assert cube.score.values.tolist() == [[[6, 10, 16]] * 2, [[5] * 3, [4] * 3]]
    assert cube.links.sel(method_name="rich", direction="yx").values.tolist() == [[-3, -5, -8]] * 2
    assert np.isnan(cube.links.sel(method_name="poor")).all()
    assert notes(cube).sel(size=5).values.tolist() == [["chain", "star"], ["", ""]]
    assert cube.attrs["about"] == '{"a": 1}'


def test_cells_that_differ_in_their_variables_are_refused():
    sweep = Sweep("toy", AXES, {"odd": Step(lambda family, size: {family: size}, {})})
    with pytest.raises(ValueError, match="every cell must give"):
        assemble("test", sweep)


def test_names_follow_options_and_cells_and_not_the_folder(tmp_path):
    def digests(sweep, folder=tmp_path):
        plan = Plan([sweep], folder)
        return *(file.split(".")[-3] for file in plan.estimates(sweep)), plan.cube_digest(sweep)

    sweep = Sweep("toy", AXES, {"a": Step(whole, {}), "b": Step(whole, {"least": 0})})
    assert digests(sweep) == digests(sweep, "elsewhere")
    for change, kept in [
        ({"methods": sweep.methods | {"b": Step(whole, {"least": 2})}}, [True, False, False]),
        ({"axes": AXES | {"size": [3]}}, [False, False, False]),
        ({"attrs": {"about": 1}}, [True, True, False]),
    ]:
        assert np.equal(digests(sweep), digests(replace(sweep, **change))).tolist() == kept
