"""The audit, the CODECHECK manifest, the cluster profile, and use as a module."""

import re
from pathlib import Path

import pandas as pd
import pytest
import xarray as xr
import yaml

from whichway.cubes import open_cube
from whichway.studies.paper.catalogue import CAPTIONS

ROOT = Path(__file__).parents[2]

WITHOUT_SLURM = """
import importlib.util
find = importlib.util.find_spec
importlib.util.find_spec = lambda name, *rest: None if "slurm" in name else find(name, *rest)
"""
IMPORTER = """
module whichway:
    snakefile: "workflow/Snakefile"
    config: config
    prefix: "theirs"

use rule * from whichway as whichway_*

rule mine:
    input: "theirs/results/tiny/cubes/linear.nc"
    output: "copy.nc"
    shell: "cp {input} {output}"
"""


def test_the_audit_builds_the_corrected_study_and_keeps_the_other(project):
    tiny = yaml.safe_load((project.folder / "tiny.yaml").read_text())
    corrected = tiny | {
        "study": "corrected",
        "only": ["linear"],
        "options": {"first": {"shift": 2}},
    }
    (project.folder / "config/corrected.yaml").write_text(yaml.safe_dump(corrected))
    assert project.jobs(targets=("audit",)) == dict.fromkeys(
        ["other_simulate", "first", "second", "other_assemble", "draw_audit", "tabulate_audit"], 1
    )
    table = pd.read_csv(project.folder / "results/tiny/audit/changes.csv", index_col="method")
    assert table["largest_change"].to_dict() == pytest.approx({"first": 2, "second": 0})
    # The module's results are the ones that the corrected study would make for itself.
    assert project.jobs("--dry-run", config="config/corrected.yaml") == {}


def test_the_manifest_lists_what_the_workflow_bundles(finished):
    done = finished.call("--dry-run", targets=("codecheck",), config=None)
    inputs = re.search(r"rule codecheck:\n +input: (.*)", done.stdout)[1].split(", ")
    bundled = [file for file in inputs if not file.endswith((".nc", ".json"))]
    manifest = yaml.safe_load((ROOT / "codecheck.yml").read_text())["manifest"]
    assert sorted(entry["file"] for entry in manifest) == sorted(bundled)
    comments = {Path(entry["file"]).stem: entry["comment"] for entry in manifest}
    assert comments.items() >= CAPTIONS.items()


def test_the_cluster_profile_has_work_for_hundreds_of_cores(finished):
    pytest.importorskip("snakemake_executor_plugin_slurm")
    done = finished.call("--dry-run", "--profile", "profiles/slurm", config=None)
    assert int(re.search(r"^estimate +(\d+)", done.stdout, re.MULTILINE)[1]) > 900
    assert set(re.findall(r"simulations=(\d+)", done.stdout)) == {"0"}
    jobs = re.findall(r"resources: .*", done.stdout)
    assert sum("mem_mb=" not in job or "runtime=" not in job for job in jobs) <= 1


def test_without_the_plugin_the_cluster_profile_names_the_extra(project):
    project.append("src/sitecustomize.py", WITHOUT_SLURM)
    done = project.call("--dry-run", "--profile", "profiles/slurm")
    assert done.returncode != 0
    assert "uv sync --extra slurm" in done.stdout


def test_without_whichway_the_workflow_lints_and_says_what_to_install(project):
    project.append("src/sitecustomize.py", "import sys\nsys.modules['whichway'] = None")
    assert project.call("--lint", targets=()).returncode == 0
    done = project.call(targets=())
    assert done.returncode != 0
    assert "Install it with `uv sync`" in done.stdout


def test_another_workflow_imports_ours_with_a_partial_config(finished, project):
    (project.folder / "Theirs.smk").write_text(IMPORTER)
    project.jobs("--snakefile", "Theirs.smk", targets=("mine",))
    xr.testing.assert_equal(open_cube(project.folder / "copy.nc").value, finished.values())
