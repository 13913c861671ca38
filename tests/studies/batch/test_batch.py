"""From a config's files to the cube and the report."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import whichway as ww
from whichway.cubes import open_cube
from whichway.studies.batch import job, summary
from whichway.studies.batch.design import Batch
from whichway.studies.batch.files import entries, subjects
from whichway.studies.calibration.followups.parts import named, pair
from whichway.studies.digests import SourceChanged, digest
from whichway.studies.estimates import write_estimates

ODD = "=a {b} [1] $(c) <i>'.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def save(path, coupling=0.0, seed=0, length=200):
    path.parent.mkdir(exist_ok=True)
    data = named(pair(np.random.default_rng(seed), length, coupling))
    pd.DataFrame(data).to_csv(path, index=False)


def test_a_subject_is_what_tells_its_file_from_the_others():
    bids = [f"sub-{n}/ses-01/sub-{n}_rest.csv" for n in ("01", "02")]
    assert subjects(bids) == ["01", "02"]
    assert subjects(["a/ann_lee_rest.csv", "a/bob_rest.csv.gz"]) == ["ann-lee", "bob"]
    assert subjects(["a.csv", "a.xlsx"]) == ["a.csv", "a.xlsx"]


def test_groups_take_folders_patterns_lists_and_subjects(folder):
    for name in ("a/1.csv", "a/2.csv", f"b/{ODD}", "b/3.csv", "b/.hidden"):
        save(folder / name)
    found = entries({1: ["a", "a/*1.csv"], "b": [f"b/{ODD}", "gone.csv"], "c": {"me": "b/3.csv"}})
    assert [one.path for one in found] == ["a/1.csv", "a/2.csv", f"b/{ODD}", "gone.csv", "b/3.csv"]
    assert (found[0].group, found[-1].subject) == ("1", "me")
    with pytest.raises(ValueError, match=r"no file matches c/\*, of the group c"):
        entries({"a": "a", "c": "c/*"})
    with pytest.raises(ValueError, match="listed twice: in a and in b"):
        entries({"a": "a", "b": "./a/1.csv"})


def test_a_job_is_known_by_its_own_content_the_options_and_the_code(folder):
    def digests(groups, code=0, **options):
        batch = Batch({"groups": groups, "options": options}, digest(code))
        return {path: batch.digest(key) for key, path in batch.paths.items()}

    for seed in range(3):
        save(folder / f"{seed}.csv", seed=seed)
    before = digests({"a": ["0.csv", "1.csv"]})
    assert digests({"a": "*.csv"}, alpha=0.01)["0.csv"] != before["0.csv"]
    assert digests({"a": "*.csv"}, code=1)["0.csv"] != before["0.csv"]
    save(folder / "0.csv", seed=0)
    save(folder / "1.csv", seed=9)
    after = digests({"b": "[01].csv", "c": "2.csv"})
    assert [after[name] == before[name] for name in before] == [True, False]
    with pytest.raises(SourceChanged):
        before["1.csv"].check()


def test_the_cube_holds_each_analysis_and_a_lost_file_takes_only_its_subject(folder):
    for subject in range(8):
        save(folder / f"rest/s{subject}.csv", 0, subject)
        save(folder / f"task/s{subject}.csv", 0.8, 10 + subject)
    save(folder / "task/s3.csv", length=30)
    files, found = entries({"rest": "rest", "task": "task"}), []
    for one in files:
        write_estimates(job.analysed(one.path, {"nonlinear": False}), "job.npz")
        found.append(job.load("job.npz"))
    cube = summary.cube(files, found, True, {"nonlinear": False})
    assert cube.problem[cube.problem != ""].to_series().to_dict() == {
        "rest/s3.csv": "subject s3 has no usable file in task",
        "task/s3.csv": "it has 30 rows, and 40 are needed",
    }
    assert cube.differs.values.tolist() == [[False, True], [False, False]]
    alone = ww.analyse(pd.read_csv("task/s5.csv"), nonlinear=False).to_xarray()
    np.testing.assert_allclose(cube.own_effect.sel(recording="task/s5.csv"), alone.effect)


def test_one_command_goes_from_files_to_a_report_and_a_new_file_reruns_only_itself(folder):
    def batch(*arguments):
        command = [sys.executable, "-m", "whichway", "batch", "mine.yaml", "--cores", "1"]
        done = subprocess.run([*command, *arguments], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    save(folder / f"data/{ODD}", 0.8)
    save(folder / "data/plain.csv", 0.8, 1)
    (folder / "data/<bad>.csv").write_text("nothing")
    (folder / "mine.yaml").write_text("batch: {groups: {all: data}, options: {nonlinear: false}}")
    assert "data/<bad>.csv: it has a header but no rows" in batch()
    results = folder / "results/recordings/batch"
    cube = open_cube(results / "cube.nc")
    assert cube.own_link.sel(source="x", target="y").to_series().to_dict() == {
        "data/<bad>.csv": False,
        f"data/{ODD}": True,
        "data/plain.csv": True,
    }
    assert "data/&lt;bad&gt;.csv" in (results / "report.html").read_text(encoding="utf-8")
    save(folder / "data/new.csv")
    planned = re.findall(r"^(?:local)?rule (\w+):", batch("--dry-run"), re.MULTILINE)
    assert planned == ["analyse_file", "batch"]
