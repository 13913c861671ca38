import pytest
from small_disk import run_with_mount

from whichway.core.atomic import replacing

WRITE = """
import sys
import numpy as np, xarray as xr
from whichway.core.atomic import write_text
from whichway.cubes import write_cube

cube = xr.Dataset({"value": ("run", np.random.default_rng(0).random(100_000))})
for write in (lambda path: write_cube(cube, path), lambda path: write_text(path, "a" * 10**6)):
    try:
        write(sys.argv[1])
    except OSError as error:
        print(error)
"""


def test_a_full_disk_is_called_a_full_disk(tmp_path):
    mount, path = 'mount -t tmpfs -o size=64k none "$0"', tmp_path / "cube.nc"
    printed = run_with_mount(mount, tmp_path, "-c", WRITE, path)
    assert printed.splitlines() == [f"[Errno 28] The disk is full: '{path}'"] * 2


def test_another_error_keeps_its_name(tmp_path):
    with pytest.raises(RuntimeError, match="other"), replacing(tmp_path / "file"):
        raise RuntimeError("other")


def test_writers_of_a_shared_path_do_not_meet(tmp_path):
    with replacing(tmp_path / "file", shared=True) as first:
        first.write_text("first")
        with replacing(tmp_path / "file", shared=True) as second:
            second.write_text("second")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["first"]
