"""Real runs with plug-ins that misbehave."""

import pytest
import xarray as xr

from whichway.cubes import notes, open_cube

BAD = """
def moody(x, y):
    x[:] = 0
    if len(y) == 50:
        raise RuntimeError("too short for me")
    return 1, 2


def scalar(x, y):
    return 1.0
"""


def plug(project, entry):
    project.append("bad.py", BAD)
    project.append("bad.yaml", f"methods: [first, second, bad]\nplugins: {{bad: {entry}}}")
    return project.call("bad.yaml")


def test_a_raising_plugin_is_counted_and_leaves_the_others_whole(finished, project):
    done = plug(project, '{function: "bad:moody"}')
    assert done.returncode == 0, done.stdout
    assert "method=first" not in done.stdout
    error = "error in bad: RuntimeError: too short for me (bad.py, line 6)"
    assert f"bad on ulam_perturbed: 4 of 4 cells are NaN: {error}" in done.stdout.split("100%")[-1]

    for experiment in ("linear", "ulam_perturbed"):
        others = project.values(experiment).drop_sel(method_name="bad")
        xr.testing.assert_equal(others, finished.values(experiment))
    assert (project.values().sel(method_name="bad", direction="yx") == 2).all()
    cube = open_cube(project.folder / "results/tiny/cubes/ulam_perturbed.nc").sel(method_name="bad")
    assert cube.value.isnull().all()
    assert (notes(cube) == error).all()


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('{function: "absent:moody"}', "plugins.bad: cannot import absent"),
        ('{function: "bad:moody", options: {lag: 1}}', "unexpected keyword argument 'lag'"),
        ('{function: "bad:scalar"}', "bad must return two numbers, (xy, yx), but returned 1.0"),
    ],
)
def test_an_unusable_plugin_stops_the_run_before_any_job(project, entry, message):
    done = plug(project, entry)
    assert done.returncode != 0
    assert message in done.stdout
    assert "Traceback" not in done.stdout
    assert "rule simulate" not in done.stdout
