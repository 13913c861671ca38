import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fake_cubes import fake_cube

from whichway.cubes import values_checksum
from whichway.studies.paper.codecheck import write_bundle
from whichway.studies.paper.verification import verify


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "results/figure.pdf": "a figure",
        "verification.json": '{"passed": false, "failures": ["one"]}',
        "logs/estimate/a.log": "1.50 CPU seconds\n200 MB at most\n",
        "logs/estimate/b.log": "2.00 CPU seconds\n",
        "logs/estimate/failed.log": "Traceback",
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def bundle(*manifest):
    write_bundle("bundle", manifest, "verification.json", {"linear": fake_cube("linear")}, "logs")


def test_a_bundle_holds_files_checksums_versions_timings_and_the_verdict():
    bundle("results/figure.pdf")
    checksum, name = Path("bundle/SHA256SUMS").read_text().split()
    assert Path("bundle", name).read_text() == "a figure"
    assert checksum == hashlib.sha256(b"a figure").hexdigest()
    record = json.loads(Path("bundle/provenance.json").read_text())
    assert record["packages"]["numpy"] == np.__version__
    assert pd.read_csv("bundle/timings.csv").values.tolist() == [["estimate", 2, 3.5, 2, 200]]
    assert "Verification **failed**" in Path("bundle/README.md").read_text()


def test_a_bundle_with_nothing_compared_has_not_passed():
    Path("verification.json").write_text(json.dumps(verify({})))
    bundle("results/figure.pdf")
    assert "Verification **compared nothing**" in Path("bundle/README.md").read_text()


def test_a_bundle_needs_no_sysconf_which_windows_lacks(monkeypatch):
    monkeypatch.delattr("os.sysconf")
    bundle("results/figure.pdf")
    assert "GiB" in Path("bundle/README.md").read_text()


def test_a_bundle_that_lacks_a_file_is_not_made():
    with pytest.raises(FileNotFoundError):
        bundle("results/figure.pdf", "results/absent.pdf")
    assert not list(Path().glob("bundle*"))


def test_the_checksum_sees_one_bit_of_a_value_and_no_timing():
    cube = fake_cube("linear")
    assert values_checksum(cube.assign(seconds=2 * cube.seconds)) == values_checksum(cube)
    changed = cube.copy(deep=True)
    changed.value.values.view(np.int64).flat[5] ^= 1
    assert values_checksum(changed) != values_checksum(cube)
