"""The steps of the target `tende`, from its settings to its figures and table."""

import functools
import re
import threading
from collections import Counter
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest
import yaml
from outside import data_file

from whichway import indices, systems
from whichway.cubes import notes, open_cube, write_cube
from whichway.studies.accuracy import design
from whichway.studies.accuracy.cases import Recorded, Simulated
from whichway.studies.accuracy.figures import write_figure
from whichway.studies.accuracy.santa_fe import read_santa_fe
from whichway.studies.accuracy.table import accuracy_table
from whichway.studies.assembly import assemble
from whichway.studies.estimates import estimate
from whichway.studies.plan import Plan

CONFIG = yaml.safe_load((Path(__file__).parents[3] / "config/config.yaml").read_text("utf-8"))
FULL = CONFIG["tende"] | {"santa_fe": "somewhere"}
SMALL = FULL | {"runs": 2, "couplings": [0, 1], "lengths": [500, 2000], "channels": [3, 35]}


def planned(settings, method):
    return {one.name: one for one in design.sweeps({"tende": settings | {"methods": [method]}})}


@pytest.fixture(scope="module")
def cubes(tmp_path_factory):
    """The Gaussian estimate's cubes. A simulation in which x drives y stands for Santa Fe B."""
    folder, sweeps = tmp_path_factory.mktemp("cubes"), planned(SMALL, "gaussian")
    np.save(folder / "recording.npy", systems.linear(1201, 1)[::-1])
    shards = {shard.group: shard for one in sweeps.values() for shard, _ in one.jobs()}
    made = {
        name: estimate(one, "gaussian", [folder / "recording.npy"]) for name, one in shards.items()
    }
    for name, sweep in sweeps.items():
        estimates = [made[shard.group] for shard, _ in sweep.jobs()]
        write_cube(assemble("test", sweep, estimates), folder / name)
    return {name: open_cube(folder / name) for name in sweeps}


@pytest.mark.parametrize("method", ["tende", "te_ksg"])
def test_each_case_is_in_one_file(method, tmp_path):
    sweeps = planned(FULL, method).values()
    plan = Plan(sweeps, tmp_path)
    dealt = {
        file: shard.cells
        for sweep in sweeps
        for file, shard in zip(plan.estimates(sweep), sweep.shards(method), strict=True)
    }
    counts = Counter(case for cases in dealt.values() for case in cases)
    assert set(counts.values()) == {1}
    # The scalar system at the usual settings lies on five sweeps.
    assert sum(len(sweep.cells) for sweep in sweeps) - len(counts) == 4 * 2 * FULL["runs"]
    for sweep in sweeps:
        assert {case for file in plan.estimates(sweep) for case in dealt[file]} >= {*sweep.cells}


def test_a_cell_holds_the_estimate_of_its_own_series(cubes):
    stack = systems.stacked(systems.threshold, 10_000, 0, copies=3, seed=1)
    noisy = systems.redundant(*systems.linear(10_000, 0.5, seed=1), extra=2, seed=1)
    for name, system, pair in ("stacked", "threshold", stack), ("redundant", "linear", noisy):
        found = cubes[name].value.sel(method_name="gaussian", system=system, channels=3, run=1)
        result = indices.granger(*pair)
        assert found.values == pytest.approx([result.xy / 2, result.yx / 2])


def test_a_rotated_case_mixes_the_same_stack():
    plain, mixed = (
        Simulated("linear", 0.5, 50, 1, 3, way).series() for way in ("stacked", "rotated")
    )
    np.testing.assert_allclose(np.linalg.norm(mixed, axis=2), np.linalg.norm(plain, axis=2))
    assert not np.allclose(mixed, plain)


@pytest.mark.parametrize("name", ["coupling", "length", "redundant", "stacked", "rotated"])
def test_the_gaussian_estimate_meets_the_truth_of_the_linear_system(cubes, name):
    linear = cubes[name].sel(system="linear")
    assert abs(linear.value.mean("run") - linear.truth).max() < 0.04
    assert linear.truth.sel(direction="yx").max() > 0.12
    assert (linear.seconds > 0).any()


def test_shifting_the_source_removes_the_link(cubes):
    value = cubes["santa_fe"].value.sel(direction="xy")
    assert value.sel(source="recorded").min() > 0.3
    assert value.sel(source="shifted").max() < 0.02
    x, y = np.arange(8.0), -np.arange(8.0)
    assert Recorded(2, 2, True, 0).series((x, y), "yx")[0] is x


def test_published_values_stand_only_at_their_settings(cubes):
    table = accuracy_table(cubes)
    rows = [row for row in table.rows if row[1] == "X → Y (link)"]
    assert table.header[-1] == "TENDE as published"
    assert [(row[0], row[2], row[-1]) for row in rows[2:]] == [
        ("Threshold, 35 copies", "14.531", "6.94 ± 0.80"),
        ("Threshold, 35 copies rotated", "14.531", "–"),
    ]
    assert cubes["stacked"].published.count() == 3
    assert cubes["stacked"].published.sel(channels=[1, 3]).isnull().all()
    assert "Independent, 1,200 rows" in set(table.tidy.data)


@pytest.mark.parametrize("name", design.FIGURES)
def test_a_figure_shows_the_means_of_its_cube(cubes, name, tmp_path):
    figure = write_figure(name, cubes, [tmp_path / "figure.png"])
    place = {"source": "recorded", "direction": "yx"}
    if name != "santa_fe":
        place = {"system": "threshold", "direction": "yx"}
    expected = cubes[design.FIGURES[name][-1]].value.sel(place).mean("run")[0]
    np.testing.assert_allclose(figure.axes[-1].lines[0].get_ydata(), expected)


def test_too_short_a_series_is_a_note():
    tiny = SMALL | {"independent_T": 3, "T": 50, "lengths": [50], "channels": [2]}
    cube = assemble("test", planned(tiny, "gaussian")["independent"])
    assert cube.value.isnull().all()
    assert all("too few" in note for note in notes(cube).values.flat)


def test_a_cube_keeps_what_tende_says_of_its_fit(tmp_path):
    pytest.importorskip("jax")
    options = {"steps": 50, "folds": 2}
    sweep = planned(SMALL | {"runs": 1, "lengths": [300], "options": options}, "tende")["length"]
    write_cube(assemble("test", sweep), tmp_path / "cube")
    cell = open_cube(tmp_path / "cube").sel(system="linear", direction="yx").squeeze()
    result = indices.tende(*systems.linear(300, 0.5), **options)
    fit = result.fit_yx
    found = [cell[name].item() for name in ("value", "se", "gap", "reliable")]
    assert found == pytest.approx([result.yx, fit.se, fit.gap, float(fit.reliable)])
    assert notes(cell, "recipe").item() == fit.recipe


def test_santa_fe_starts_at_the_usual_row():
    breathing, heart = read_santa_fe(
        data_file("SFI-heartRate_breathVol_bloodOx.txt"), FULL["santa_fe_sha256"]
    )
    assert (len(heart), heart[0], breathing[0]) == (1201, 83.66, 7485)


def test_santa_fe_is_read_from_a_url(tmp_path):
    np.savetxt(
        tmp_path / "b.txt", np.arange(1, 4001)[:, None] * [1, -1, 0], header="B", comments="%"
    )
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        folder = f"http://127.0.0.1:{server.server_port}"
        with pytest.raises(ValueError, match="is not Santa Fe B: its rows have") as refused:
            read_santa_fe(f"{folder}/b.txt", FULL["santa_fe_sha256"])
        sha256 = re.search("[0-9a-f]{64}", str(refused.value))[0]
        breathing, heart = read_santa_fe(f"{folder}/b.txt", sha256)
        with pytest.raises(OSError, match=r"could not read Santa Fe B from .*absent"):
            read_santa_fe(f"{folder}/absent.txt", sha256)
        server.shutdown()
    assert (heart[0], breathing[-1]) == (2350, -3550)


@pytest.mark.parametrize("text", ["", "1 2 3\n" * 100, "1 2\n" * 4000, "<html>\n" * 4000], ids=len)
def test_another_file_is_refused(tmp_path, text):
    (tmp_path / "other.txt").write_text(text)
    with pytest.raises(ValueError, match="is not Santa Fe B"):
        read_santa_fe(tmp_path / "other.txt", FULL["santa_fe_sha256"])
