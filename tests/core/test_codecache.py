"""Whatever happens to the compile cache, the values are right."""

import os
import subprocess
import sys

import pytest
from small_disk import run_with_mount

# As in the searches, the metrics are empty tuples that only their type tells apart.
TOY = """
import os, sys, time
from pathlib import Path

from whichway.core.compiled import kernel
from whichway.core.kernels import metrics
from whichway.core.kernels.lanes import splat, store
import numpy as np


@kernel
def distance(metric, out):
    store(out, 0, metrics.extend(metric, splat(2.0), splat(3.0)))
    return out[0] + 0


def meet(place, count):
    Path(f"{place}.{os.getpid()}").touch()
    while len(list(Path().glob(f"{place}.*"))) < count:
        time.sleep(0.05)


def measure(*names):
    values = [distance(getattr(metrics, name)(), np.zeros(16)) for name in names]
    print(*values, sum(distance.stats.cache_hits.values()))
"""
# Both choose their files before either writes. One's first rename then comes first, and any second
# comes last: in Numba's own cache, that leaves one's index with the other's code.
CROSSING = """
import os, sys, toy
name, rename, done = sys.argv[1], os.replace, []

def replace(source, target):
    step = len(done)
    done.append(target)
    toy.meet(f"before{step}", 2)
    leads = (name == "Chebyshev") == (step == 0)
    if leads:
        rename(source, target)
    toy.meet(f"between{step}", 2)
    if not leads:
        rename(source, target)

os.replace = replace
toy.measure(name)
"""
VALUES = {"Chebyshev": "3.0", "Manhattan": "5.0", "SquaredEuclidean": "11.0"}
BOTH = "import toy; toy.measure('Chebyshev', 'Manhattan')"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "toy.py").write_text(TOY)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path


def together(*commands):
    started = [
        subprocess.Popen([sys.executable, "-c", *command], stdout=subprocess.PIPE, text=True)
        for command in commands
    ]
    try:
        return [process.communicate(timeout=600)[0].split() for process in started]
    finally:
        for process in started:
            process.kill()


def entries(folder):
    return [path for path in folder.glob("cache/*/*") if path.is_file()]


def test_a_forced_crossing_leaves_each_metric_its_own_code():
    assert together([CROSSING, "Chebyshev"], [CROSSING, "Manhattan"]) == [
        ["3.0", "0"],
        ["5.0", "0"],
    ]
    assert together([BOTH]) == [["3.0", "5.0", "2"]]


def test_sixteen_processes_on_a_cold_cache():
    names = [list(VALUES)[number % 3] for number in range(16)]
    printed = together(*([f"import toy; toy.meet('go', 16); toy.measure('{n}')"] for n in names))
    assert [value for value, _ in printed] == [VALUES[name] for name in names]
    assert together([f"import toy; toy.measure(*{list(VALUES)})"]) == [[*VALUES.values(), "3"]]


def test_damaged_entries_are_compiled_again_and_mended(folder):
    together([BOTH])
    first, second = entries(folder)
    contents = first.read_bytes(), second.read_bytes()
    flipped = bytearray(contents[1])
    flipped[len(flipped) // 2] ^= 1
    for damaged in [(b"", flipped), contents[::-1]]:
        first.write_bytes(damaged[0])
        second.write_bytes(damaged[1])
        assert together([BOTH]) == [["3.0", "5.0", "0"]]
    assert together([BOTH]) == [["3.0", "5.0", "2"]]


def test_code_is_not_stored_once_its_source_has_changed(folder):
    edit = "import toy; open('toy.py', 'a').write('#'); toy.measure('Manhattan')"
    assert together([edit]) == [["5.0", "0"]]
    assert not entries(folder)


@pytest.mark.parametrize(
    "mount",
    [
        'mkdir -p "$0/cache"; mount -t tmpfs -o size=4k none "$0/cache"',
        'mount --bind "$0" "$0"; mount -o remount,bind,ro "$0"; cd "$0"',
    ],
    ids=["full", "read-only"],
)
def test_a_cache_that_cannot_be_written_only_compiles(folder, mount):
    env = os.environ | {"HOME": str(folder), "XDG_CACHE_HOME": str(folder)}
    assert run_with_mount(mount, folder, "-c", BOTH, env=env).split() == ["3.0", "5.0", "0"]
