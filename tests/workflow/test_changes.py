"""After any sequence of changes, a study holds what a fresh run gives, and repeats no estimate."""

import os
import random
import shutil

import pytest
import xarray as xr
import yaml

from whichway.cubes import open_cube

# More can be tried with, for example, WHICHWAY_SEEDS="1 2 3".
SEEDS = os.environ.get("WHICHWAY_SEEDS", "0").split()
TARGETS = ("results/tiny/cubes/linear.nc", "results/tiny/tables/tableS1.csv")
METHODS = ("first", "second")
FRESH = """
import json, sys
from whichway.cubes import write_cube
from whichway.studies.assembly import assemble
from whichway.studies.paper.config import experiments
from whichway.studies.paper.tables import TABLES
from whichway.studies.tables import save

cube = assemble("tiny", experiments(json.load(sys.stdin))["linear"])
write_cube(cube, "fresh.nc")
save(TABLES["tableS1"]({"linear": cube}), ["fresh.csv"])
"""


class Study:
    """The changes, and a model of what each index's estimates depend on."""

    def __init__(self, project, chance):
        self.project, self.chance = project, chance
        self.config = yaml.safe_load((project.folder / "tiny.yaml").read_text())
        self.config |= {"only": ["linear"], "options": {}}
        self.edits = dict.fromkeys([*METHODS, "shared"], 0)
        self.fresh_from = None

    def causes(self):
        shared = self.config["runs"], self.config["experiments"], self.edits["shared"]
        own = {name: (self.config["options"].get(name), self.edits[name]) for name in METHODS}
        return {(name, repr((own[name], shared))) for name in METHODS}

    def option(self):
        options, name = self.config["options"], self.chance.choice(METHODS)
        if not options.pop(name, None):
            options[name] = {"shift": 1}

    def cells(self):
        if self.chance.random() < 0.5:
            self.config["runs"] = 5 - self.config["runs"]
        else:
            linear = self.config["experiments"]["linear"]
            linear["coupling"] = sorted(set(linear["coupling"]) ^ {0.2})

    def source(self):
        name = self.chance.choice(list(self.edits))
        self.edits[name] += 1
        self.project.append(f"toys/{name}.py", "SCALE *= 2")

    def upgrade(self):
        self.edits["first"] += 1
        install_helper(self.project, self.edits["first"])

    def lose_snakemakes_records(self):
        shutil.rmtree(self.project.folder / ".snakemake", ignore_errors=True)

    def lose_our_records(self):
        shutil.rmtree(self.project.folder / "results/tiny/records", ignore_errors=True)

    def overwrite_a_result(self):
        (self.project.folder / self.chance.choice(TARGETS)).write_text("something else")

    def move(self):
        self.project.folder = self.project.folder.rename(f"{self.project.folder}+")
        self.lose_snakemakes_records()
        self._touch("results", lambda: self.chance.uniform(1e9, 1.5e9))

    def reinstall(self):
        for folder in ("src", "workflow"):
            self._touch(folder, lambda: None)

    def _touch(self, folder, time):
        for file in sorted((self.project.folder / folder).rglob("*.*")):
            os.utime(file, (when, when) if (when := time()) else None)


def install_helper(project, version):
    """A package that counts as installed, so that only its version tells of a change."""
    folder = project.folder / "site-packages"
    (folder / "helper.dist-info").mkdir(parents=True, exist_ok=True)
    (folder / "helper.dist-info/METADATA").write_text(f"Name: helper\nVersion: {version}\n")
    (folder / "helper.py").write_text(f"FACTOR = {version + 1}\n")


def assert_fresh(study):
    """Compare with the same study made in one process, with no files to reuse."""
    folder = study.project.folder
    if study.causes() != study.fresh_from:
        study.project.python(FRESH, study.config)
        study.fresh_from = study.causes()
    ours, fresh = (open_cube(folder / name) for name in (TARGETS[0], "fresh.nc"))
    xr.testing.assert_identical(ours.drop_vars("seconds"), fresh.drop_vars("seconds"))
    assert (folder / TARGETS[1]).read_text() == (folder / "fresh.csv").read_text()


@pytest.mark.parametrize("seed", SEEDS)
def test_results_follow_their_causes_and_nothing_else(project, seed):
    chance = random.Random(seed)
    study = Study(project, chance)
    install_helper(project, 0)
    project.append("toys/first.py", "from helper import FACTOR\nSCALE *= FACTOR")
    real = [study.option, study.option, study.cells, study.source, study.upgrade]
    idle = [study.lose_snakemakes_records, study.move, study.reinstall]
    repairs = [study.lose_our_records, study.overwrite_a_result]
    # Each real change comes with something that might hide it.
    steps = [[change, chance.choice(idle)] for change in real] + [idle, *([r] for r in repairs)]
    chance.shuffle(steps)

    made = {causes for causes in study.causes() if causes[0] == "second"}
    for step in [[], *steps]:
        for change in step:
            change()
        (project.folder / "tiny.yaml").write_text(yaml.safe_dump(study.config))
        jobs = project.jobs(targets=TARGETS)
        new = study.causes() - made
        made |= new
        assert {name: jobs[name] for name in METHODS if jobs[name]} == {n: 1 for n, _ in new}, step
        assert step is not idle or not jobs
        assert_fresh(study)
