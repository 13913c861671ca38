"""The docs' example, run from a user's folder through an installed wheel."""

import os
import re
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pandas as pd
import pytest
import yaml
from matplotlib.text import Text

from whichway.cubes import open_cubes
from whichway.figures import write_figure
from whichway.studies.paper.catalogue import sources

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/tutorials/own-index.md").read_text(encoding="utf-8")

TINY = """
only: [linear, ulam, ulam_perturbed]
methods: [granger]
runs: 2
experiments:
  linear: {T: [500], coupling: [0, 0.5, 1]}
  ulam: {T: [300], coupling: [0.3, 0.5], options_at_T: {100000: null}}
  ulam_perturbed: {T: [300], coupling: [0.3, 0.5], perturbations: [scale_x, missing_10]}
scorecard:
  methods: [granger]
  systems: {henon_uni: null, henon_bi: null}
"""


def first_block(language):
    return re.search(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1]


class User:
    """A folder, and an environment that has the wheel and borrows its dependencies."""

    def __init__(self, folder, environment):
        self.folder, self.environment = folder, environment

    def call(self, program, *arguments):
        # The environment is not activated, so PATH leads to no Python that has the wheel.
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return subprocess.run(
            [self.environment / "bin" / program, *arguments],
            cwd=self.folder,
            env=variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def reproduce(self, *arguments):
        """Run the quick study with the example, cut down further, and return what it printed."""
        study = "--quick", "--configfile", "mine.yaml", "tiny.yaml"
        done = self.call("whichway", "reproduce", *study, *arguments)
        assert done.returncode == 0, done.stdout
        return done.stdout


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    dist, environment, folder = map(tmp_path_factory.mktemp, ("dist", "environment", "my folder"))
    venv.create(environment, symlinks=True)
    python = environment / "bin/python"
    if shutil.which("uv"):
        # uv builds the wheel from the sdist, so this tries both.
        build = ["uv", "build", "--quiet", "--python", sys.executable, "--out-dir", dist, ROOT]
        install = ["uv", "pip", "install", "--quiet", "--python", python]
    else:
        build = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", dist, ROOT]
        install = [sys.executable, "-m", "pip", "--python", python, "install"]
    subprocess.run(build, check=True)
    subprocess.run([*install, "--no-deps", *dist.glob("*.whl")], check=True)
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    (folder / "my_indices.py").write_text(first_block("python"))
    plugins = yaml.safe_load(first_block("yaml"))["plugins"]
    (folder / "mine.yaml").write_text(yaml.safe_dump({"plugins": plugins}))
    (folder / "tiny.yaml").write_text(TINY)
    return User(folder, environment)


@pytest.fixture(scope="module")
def results(user):
    user.reproduce()
    return user.folder / "results/quick"


def test_the_wheels_copy_is_the_one_that_runs(user):
    imported = user.call("python", "-c", "import whichway; print(whichway.__file__)").stdout
    assert Path(imported.strip()).is_relative_to(user.environment)
    printed = user.reproduce("audit", "codecheck", "calibration", "--dry-run")
    assert re.search(rf"profile {re.escape(str(user.environment))}\S+/profiles/default", printed)
    assert str(ROOT / "workflow") not in printed


def test_the_example_is_in_the_cubes_and_tables(results):
    assert len(first_block("python").splitlines()) < 20
    cubes = open_cubes(results.glob("cubes/*.nc"))
    assert len(cubes) == 3
    for cube in cubes.values():
        assert cube.method_name.values.tolist() == ["granger", "mine"]
        assert cube.value.sel(method_name="mine").notnull().all()
    linear = cubes["linear"].value.sel(method_name="mine", coupling=1)
    assert (linear.sel(direction="yx") > 10 * linear.sel(direction="xy")).all()

    table3 = pd.read_csv(results / "tables/table3.csv", index_col=["method", "column"])
    assert table3.loc["mine", "scale_x"].tolist() == pytest.approx([0, 1], abs=1e-6)
    assert "| mine | lag | 1 |" in (results / "tables/tableS1.md").read_text()
    # No published value is of these indices.
    assert (results / "verification.txt").read_text() == "Verification compared nothing.\n"
    assert not (results / "verification.ok").exists()


@pytest.mark.parametrize("name", ["figure2", "figure3", "figure4a", "figureS1"])
def test_the_example_is_in_the_figures(results, name, tmp_path):
    again = tmp_path / "again.png"
    cubes = open_cubes(results.glob("cubes/*.nc"))
    figure = write_figure(
        name, {key: cubes[key] for key in sources("figure", cubes)[name]}, [again]
    )
    assert "mine" in [text.get_text() for text in figure.findobj(Text)]
    assert again.read_bytes() == (results / f"figures/{name}.png").read_bytes()


def test_the_example_is_on_the_scorecard(user, results):
    user.reproduce("scorecard")
    card = pd.read_csv(results / "tables/scorecard.csv", index_col="method")
    assert list(card.index) == ["granger", "mine"]
    assert card.direction_linear["mine"] > 0.8
    assert card.errors["mine"] == 0
    assert "<th>mine</th>" in (results / "scorecard.html").read_text(encoding="utf-8")
    assert (results / "figures/scorecard.pdf").exists()
    assert "Nothing to be done" in user.reproduce("scorecard")
    with open(user.folder / "my_indices.py", "a") as module:
        module.write("# An edit.\n")
    assert set(re.findall(r"method=(\w+)", user.reproduce("scorecard", "--dry-run"))) == {"mine"}


def test_a_failure_is_the_commands_exit_status(user):
    done = user.call("whichway", "reproduce", "no_such_target", "--quick")
    assert done.returncode == 1
    assert "No rule to produce no_such_target" in done.stdout
