import inspect
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from snakemake.utils import update_config

from whichway.cubes import notes
from whichway.failures import count_failures, failure_report
from whichway.plugins import PluginError
from whichway.studies.assembly import assemble
from whichway.studies.digests import function_digest
from whichway.studies.estimates import estimate
from whichway.studies.experiments.series import (
    perturb,
    read_series,
    simulate,
    simulations,
    write_series,
)
from whichway.studies.experiments.settings import ConfigError, registry
from whichway.studies.experiments.trial import try_plugins
from whichway.studies.paper.config import experiments

PAPER = (Path(__file__).parents[2] / "config/config.yaml").read_text()
MODULE = """
import functools
import numpy as np

def index(x, y, m=9, tau=9, lag=9, **more):
    return x[0], y[0]

def needy(x, y, *, lag):
    return lag, 0

class Callable:
    def __call__(self, first, second, lag=1):
        return np.array([lag, np.inf])

an_object, a_partial = Callable(), functools.partial(needy, lag=5)

def ramp(T, coupling, seed, start=0):
    if coupling == 1:
        raise OverflowError("too steep")
    return start + coupling + np.arange(T), np.full(T, seed)

def unseeded(T, coupling):
    return np.zeros((2, T))

def doubled(x, y):
    x *= 2
    return x, y

def seeded(x, y, seed):
    if y[0] == 0:
        raise SystemExit("flat")
    return x, np.full(len(y), seed)

def shorter(x, y):
    return x[1:], y[1:]
"""
OWN = """
only: [own]
methods: [a]
perturbation_seed_step: 10
plugins:
  a: {function: "theirs:index"}
  ramp: {function: "theirs:ramp", kind: system, options: {start: 3}}
  doubled: {function: "theirs:doubled", kind: perturbation}
  seeded: {function: "theirs:seeded", kind: perturbation}
experiments:
  own: {system: ramp, T: [5], coupling: [0.5, 1], runs: 2, perturbations: [doubled, seeded]}
"""
TWO = 'plugins: {a: {function: "theirs:index"}, b: {function: "theirs:a_partial"}}'


@pytest.fixture(autouse=True)
def module(write):
    write("theirs.py", MODULE)


def load(*changes):
    config = yaml.safe_load(PAPER)
    for change in changes:
        update_config(config, yaml.safe_load(change))
    return experiments(config)


def index(reference, **options):
    return registry({"plugins": {"a": {"function": reference, "options": options}}}).indices["a"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("methods: [pi]", ["pi", "a", "b"]),
        ("methods: [b]", ["b"]),
        ("methods: [b, pi]", ["b", "pi"]),
        ("experiments: {ulam: {methods: [pi]}}", ["pi", "a", "b"]),
        ("experiments: {ulam: {methods: [a]}}", ["a"]),
        ("{methods: [pi], plugins: {a: null}}", ["pi", "b"]),
    ],
)
def test_plugins_join_a_list_that_names_none_of_them(change, expected):
    assert list(load(TWO, change)["ulam"].methods) == expected


def test_options_by_name_beat_its_own_which_beat_those_for_all():
    study = load(
        'plugins: {a: {function: "theirs:index", options: {tau: 2, lag: 2, extra: 2}}}',
        "experiments: {ulam: {options: {a: {lag: 3, other: 3}}}}",
    )
    assert study["linear"].methods["a"].options[10000] == {"m": 2, "tau": 2, "lag": 2, "extra": 2}
    expected = {"m": 1, "tau": 2, "lag": 3, "extra": 2, "other": 3}
    assert study["ulam"].methods["a"].options[1000] == expected


def test_any_callable_gives_a_result_and_is_pickled_by_name():
    x = np.zeros(4)
    assert index("theirs:a_partial")(x, x).xy == 5
    plugin = index("theirs:an_object", lag=2)
    assert str(inspect.signature(plugin)) == "(x, y, /, *, lag=2)"
    del sys.modules["theirs"]
    copy = pickle.loads(pickle.dumps(plugin))
    assert "theirs" not in sys.modules
    result = copy(x, x)
    assert (result.xy, result.n, result.note) == (2, 4, "the index is infinite")
    assert np.isnan(result.yx)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('te_ksg: {function: "theirs:index"}', "'te_ksg' is built in"),
        ('all: {function: "theirs:index"}', "'all' is built in"),
        ('my-index: {function: "theirs:index"}', "must be a letter"),
        ('a: "theirs:index"', "it needs {function"),
        ("a: {function: theirs.index}", "as module:function"),
        ('a: {function: "theirs.py:index"}', "leave out the .py"),
        ('a: {function: "theirs:indx"}', "theirs.py has no 'indx'"),
        ('a: {function: "theirs:np"}', "not a function"),
        ('a: {function: "broken:f"}', r"No module named 'nowhere' \(broken.py, line 1\)"),
        ('a: {function: "theirs:index", option: {}}', "unknown key 'option'"),
        ('a: {function: "theirs:index", kind: metric}', "unknown kind 'metric'"),
        ('a: {function: "theirs:index", options: [1]}', "options must map"),
        ('a: {function: "theirs:needy"}', "missing a required.* argument: 'lag'"),
        ('a: {function: "theirs:needy", options: {lag: 1, m: 1}}', "keyword argument 'm'"),
        ('ramp: {function: "theirs:unseeded", options: null}', "keyword argument 'seed'"),
    ],
)
def test_a_mistake_is_refused_with_its_reason(write, entry, message):
    write("broken.py", "import nowhere")
    with pytest.raises(ConfigError, match=message):
        load(OWN, f"plugins: {{{entry}}}")


def test_a_system_and_perturbations_plug_in_and_may_raise(tmp_path):
    experiment = load(OWN)["own"]
    (shard,) = experiment.shards()
    write_series(simulate(shard), tmp_path / "clean")
    clean = read_series(tmp_path / "clean", simulations(shard))
    write_series(perturb(shard, clean), tmp_path / "both")
    cube = assemble("s", experiment, [estimate(shard, "a", [tmp_path / "both"])])

    assert (cube.attrs["system"], cube.attrs["system_options"]) == ("ramp", '{"start": 3}')
    # The second perturbation sees the series as it was before the first doubled it in place.
    assert cube.value.sel(coupling=0.5, run=1).squeeze().values.tolist() == [[7, 3.5], [101, 10]]
    assert cube.value.isnull().all("direction").equals(notes(cube) != "")
    counts = {note.split(" (")[0]: count for note, count in count_failures(cube)["a"].items()}
    assert counts == {
        "error in ramp: OverflowError: too steep": 4,
        "error in seeded: SystemExit: flat": 1,
    }
    assert failure_report([cube])[0].startswith("a on own: 5 of 8 cells are NaN: error in ramp")


def test_a_trial_finds_a_perturbation_of_the_wrong_length():
    change = '{plugins: {doubled: {function: "theirs:shorter"}}, methods: [pi, a]}'
    experiment = load(OWN, change, "experiments: {own: {coupling: [0]}}")["own"]
    try_plugins(experiment, [])
    with pytest.raises(PluginError, match="doubled must return two series of 5 numbers"):
        try_plugins(experiment, ["pi"])


def test_a_digest_follows_the_plugins_own_imports(write, tmp_path):
    sources = {
        "pack/__init__.py": "",
        "pack/one.py": "import numpy, sys, nearby\nfrom . import part\ndef f(x, y, lag=1): pass",
        "pack/part.py": "def late():\n    from onpath import name",
        "pack/unused.py": "",
        "nearby.py": "import borrowed, tabnanny",
        # The working folder comes before Python's library.
        "tabnanny.py": "",
        "elsewhere/onpath.py": "name = 1",
        "site-packages/borrowed.py": "",
    }
    for file, source in sources.items():
        write(file, source)
    sys.path += [str(tmp_path / "elsewhere"), str(tmp_path / "site-packages")]
    plugin, noticed = index("pack.one:f"), set()
    for file, source in sources.items():
        before = function_digest(plugin)
        write(file, f"{source}\nedited = True")
        if function_digest(plugin) != before:
            noticed.add(file)
    assert set(sources) - noticed == {
        "pack/__init__.py",
        "pack/unused.py",
        "site-packages/borrowed.py",
    }
    assert function_digest(index("pack.one:f")) == function_digest(plugin)
    assert function_digest(index("pack.one:f", lag=2)) != function_digest(plugin)
