"""A copy of the project with toy indices plugged in, and a finished run in it."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from whichway.cubes import open_cube

ROOT = Path(__file__).parents[2]

CONFIG = """
study: tiny
only: [linear, ulam_perturbed]
methods: [first, second]
plugins:
  first: {function: "toys.first:first"}
  second: {function: "toys.second:second"}
  series_on_disk: {function: "toys.series_on_disk:series_on_disk"}
runs: 2
experiments:
  linear: {T: [200], coupling: [0, 0.5, 1]}
  ulam_perturbed: {T: [50], coupling: [0.3], perturbations: [scale_x, noise_y]}
"""
INDEX = """
from pathlib import Path

from toys.shared import SCALE


def {name}(x, y, *, shift=0):
    return SCALE * {xy} + shift, y.mean()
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

    def call(self, *arguments, targets=("cubes",), config="tiny.yaml", cores=2, fault=""):
        command = [sys.executable, "-m", "snakemake", *targets, "--cores", str(cores)]
        return subprocess.run(
            [*command, *(["--configfile", config] if config else []), *arguments],
            cwd=self.folder,
            env=self._variables() | {"FAULT": fault},
            # A fault may kill the whole process group.
            start_new_session=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def python(self, code, changes):
        """Run `code`, which reads the paper's config with `changes` from its input."""
        config = yaml.safe_load((self.folder / "config/config.yaml").read_text(encoding="utf-8"))
        update_config(config, changes)
        command, given = [sys.executable, "-c", code], json.dumps(config).encode()
        subprocess.run(command, input=given, cwd=self.folder, env=self._variables(), check=True)

    def _variables(self):
        path = os.pathsep.join(str(self.folder / name) for name in ("src", "site-packages"))
        return os.environ | {"PYTHONPATH": path}

    def jobs(self, *arguments, **options):
        """Run, and count the jobs: estimates by their index, others by their rule."""
        done = self.call(*arguments, **options)
        assert done.returncode == 0, done.stdout
        rules = re.findall(
            r"^(?:local)?rule (?!cubes|audit:|\w*estimate:)(\w+):", done.stdout, re.MULTILINE
        )
        return Counter(rules + re.findall(r"wildcards: .*method=(\w+)", done.stdout))

    def values(self, experiment="linear"):
        return open_cube(self.folder / f"results/tiny/cubes/{experiment}.nc").value


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    for name in ("src", "workflow", "config", "profiles"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("Snakefile", "environment.yml"):
        shutil.copy(ROOT / name, folder)
    shutil.copy(Path(__file__).with_name("saboteur.py"), folder / "src/sitecustomize.py")
    project = Project(folder)
    project.append("tiny.yaml", CONFIG)
    (folder / "toys").mkdir()
    project.append("toys/shared.py", "SCALE = 1")
    for name, xy in TOYS.items():
        project.append(f"toys/{name}.py", INDEX.format(name=name, xy=xy))
    assert project.jobs() == {"simulate": 2, "perturb": 1, "first": 2, "second": 2, "assemble": 2}
    return project


@pytest.fixture
def project(finished, tmp_path):
    return Project(shutil.copytree(finished.folder, tmp_path / "project"))
