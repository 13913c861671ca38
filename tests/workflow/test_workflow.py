"""Real Snakemake runs, in a copy of the project that is given toy indices to edit."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import xarray as xr

from whichway.cubes import open_cube

ROOT = Path(__file__).parents[2]

CONFIG = """
study: tiny
only: [linear, ulam_perturbed]
methods: [first, second]
runs: 2
experiments:
  linear: {T: [200], coupling: [0, 0.5, 1]}
  ulam_perturbed: {T: [50], coupling: [0.3], perturbations: [scale_x, noise_y]}
"""
INDEX = """
from pathlib import Path
from types import SimpleNamespace

from whichway.indices._toy import SCALE


def {name}(x, y, *, shift=0):
    return SimpleNamespace(xy=SCALE * {xy} + shift, yx=y.mean(), unit="", note="")
"""
TOYS = {
    "first": "x.mean()",
    "second": "x.std()",
    "series_on_disk": "len(list(Path('results').glob('*/series/*/*/*')))",
}


class Project:
    def __init__(self, folder):
        self.folder = folder

    def append(self, file, text):
        with open(self.folder / file, "a") as stream:
            stream.write(f"\n{text}\n")

    def call(self, *arguments, targets=("cubes",)):
        command = [sys.executable, "-m", "snakemake", *targets, "--cores", "2"]
        return subprocess.run(
            [*command, "--configfile", "tiny.yaml", *arguments],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(self.folder / "src")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def jobs(self, *arguments, **options):
        """Run, and count the jobs: estimates by their index, others by their rule."""
        done = self.call(*arguments, **options)
        assert done.returncode == 0, done.stdout
        rules = re.findall(r"^(?:local)?rule (?!cubes|estimate)(\w+):", done.stdout, re.MULTILINE)
        return Counter(rules + re.findall(r"wildcards: .*method=(\w+)", done.stdout))

    def values(self, experiment="linear"):
        return open_cube(self.folder / f"results/tiny/cubes/{experiment}.nc").value


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    for name in ("src", "workflow", "config", "profiles"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "Snakefile", folder)
    project = Project(folder)
    project.append("tiny.yaml", CONFIG)
    project.append("src/whichway/indices/_toy.py", "SCALE = 1")
    for name, xy in TOYS.items():
        project.append(f"src/whichway/indices/{name}.py", INDEX.format(name=name, xy=xy))
        registration = f"from .{name} import {name}\nINDICES['{name}'] = {name}"
        project.append("src/whichway/indices/__init__.py", registration)
    assert project.jobs() == {"simulate": 2, "perturb": 1, "first": 2, "second": 2, "assemble": 2}
    return project


@pytest.fixture
def project(finished, tmp_path):
    return Project(shutil.copytree(finished.folder, tmp_path / "project"))


REMADE = {"simulate": 2, "perturb": 1, "assemble": 2}


def test_a_second_call_has_nothing_to_do_and_no_series_stay(finished):
    assert finished.jobs() == {}
    assert not list(finished.folder.glob("results/**/*.f64"))


def test_editing_an_index_reruns_it_alone(finished, project):
    source = project.folder / "src/whichway/indices/first.py"
    source.write_text(source.read_text().replace("+ shift", "+ shift + 1"))
    assert project.jobs() == {"first": 2, **REMADE}
    change = (project.values() - finished.values()).sel(direction="xy")
    assert change.sel(method_name="first").values == pytest.approx(1)
    assert (change.sel(method_name="second") == 0).all()
    assert project.jobs("--dry-run") == {}


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("tiny.yaml", "options: {second: {shift: 1}}", {"second": 2, **REMADE}),
        ("src/whichway/indices/_toy.py", "SCALE = 2", {"first": 2, "second": 2, **REMADE}),
        (
            "src/whichway/systems/linear.py",
            "_BURN = 5",
            {"simulate": 1, "first": 1, "second": 1, "assemble": 1},
        ),
        ("src/whichway/cubes.py", "FORMAT_VERSION = 2", {"assemble": 2}),
        ("src/whichway/figures/__init__.py", "DPI = 50", {}),
    ],
)
def test_an_edit_reruns_what_it_affects(project, file, text, expected):
    project.append(file, text)
    assert project.jobs("--dry-run") == expected


def test_adding_an_index_runs_it_alone(project):
    jobs = project.jobs("--dry-run", "--config", "methods=[first,second,series_on_disk]")
    assert jobs == {"series_on_disk": 2, **REMADE}


def test_small_shards_give_the_same_values_and_do_not_pile_up(finished, project):
    settings = "shard_points=300", "only=[linear]", "methods=[first,series_on_disk]"
    assert project.jobs("--config", *settings)["simulate"] == 4
    small, large = project.values(), finished.values()
    xr.testing.assert_equal(small.sel(method_name="first"), large.sel(method_name="first"))
    assert 1 <= small.sel(method_name="series_on_disk", direction="xy").max() <= 2


def test_a_failed_verification_does_not_hold_back_the_figures(project):
    (project.folder / "workflow/scripts/verify.py").write_text("raise SystemExit('disagreement')")
    done = project.call("--config", "only=[linear]", targets=())
    assert done.returncode != 0
    assert "Error in rule verify" in done.stdout
    for file in ("figures/figure2.pdf", "figures/figure3.pdf", "verification.md"):
        assert (project.folder / "results/tiny" / file).exists()


def test_a_mistyped_key_stops_the_run(finished):
    done = finished.call("--config", "shard_pionts=5")
    assert done.returncode != 0
    assert "'shard_pionts' was unexpected" in done.stdout
