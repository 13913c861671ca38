"""Files written by released versions. They are never regenerated: they must keep opening whole."""

import json
from pathlib import Path

import numpy as np

from whichway.cubes import notes, open_cube


def test_a_cube_of_format_1():
    cube = open_cube(Path(__file__).with_name("released") / "cube_format_1.nc")
    cell = {"T": 1000, "run": 0, "method_name": "egc"}
    stored = [[np.nan, 0.921054645643744], [np.nan, -0.005943723872157136]]
    np.testing.assert_array_equal(cube.value.sel(cell), stored)
    assert notes(cube).sel(cell).values.tolist() == [
        "every neighbourhood is fitted without error",
        "",
    ]
    assert (cube.seconds > 0).all()
    assert json.loads(cube.attrs["options"])["1000"]["egc"]["radius"] == 0.5
