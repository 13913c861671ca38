import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2
from typer.testing import CliRunner

import whichway as ww
from whichway.cli import app


def naive(x, y):
    """Knows nothing of NaN or delays, and spoils its inputs."""
    assert np.isfinite(x).all() and np.isfinite(y).all()
    found = [abs(np.corrcoef(a[:-1], b[1:])[0, 1]) for a, b in ((x, y), (y, x))]
    x[:], y[:] = 0, 0
    return found


def delayed(delay, coupling=0.5, seed=0, T=400):
    x, y = np.random.default_rng(seed).normal(size=(2, T))
    for t in range(delay, T):
        x[t] += 0.7 * x[t - 1]
        y[t] += 0.7 * y[t - 1] + coupling * x[t - delay]
    return pd.DataFrame({"x": x, "y": y})


@pytest.mark.parametrize("delay", [1, 6])
@pytest.mark.parametrize("gaps", [0, 0.05])
def test_a_naive_function_finds_a_link_and_its_delay(delay, gaps):
    frame = delayed(delay, T=800)
    frame = frame.mask(np.random.default_rng(1).random(frame.shape) < gaps)
    result = ww.analyse(frame, methods=[naive])
    assert result.links == [("x", "y")]
    assert result.table.loc[0, ["method", "delay"]].tolist() == ["naive", delay]


def test_a_naive_function_seldom_finds_a_link_in_null_data():
    claims = [ww.analyse(delayed(1, 0, seed, 200), methods=naive).links for seed in range(40)]
    assert sum(map(bool, claims)) <= 5


def test_a_skewed_null_gives_a_plain_function_a_longer_tail():
    def squared(x, y):
        return np.square(naive(x, y))

    scan = ww.analyse(delayed(1, 0.2), methods=squared, delay=1).scans[0]
    # The null is a chi-square of one degree of freedom, over the number of rows.
    assert chi2.sf(scan.value * scan.n, 1) < scan.p < 0.001


def test_a_naive_function_keeps_its_level_under_a_shared_season_of_spread():
    size = np.exp(1.2 * np.sin(np.arange(360) * np.pi / 15))

    def sizes(x, y):
        return naive(abs(x), abs(y))

    pairs = (size * np.random.default_rng(seed).normal(size=(2, 360)) for seed in range(40))
    assert sum(bool(ww.analyse({"x": x, "y": y}, methods=sizes).links) for x, y in pairs) <= 5


def test_a_function_that_names_delay_is_given_it():
    def lagged(x, y, delay):
        return abs(np.corrcoef(x[:-delay], y[delay:])[0, 1]), np.nan

    assert ww.analyse(delayed(4), methods=lagged).scans[0].delay == 4


def test_ids_functions_and_names_mix_and_a_built_in_stays_itself():
    methods = ["granger", ww.indices.granger, partial(naive), {"again": ww.indices.granger}]
    table = ww.analyse(delayed(2), methods=methods).table.set_index("method")
    assert table.index.unique().tolist() == ["granger", "naive", "again"]
    assert table.loc["again", "p"].tolist() == table.loc["granger", "p"].tolist()


def granger(x, y):
    return 0, 0


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"mine": lambda x, y: 1 / 0}, "error in mine: ZeroDivisionError: division by zero"),
        ({"mine": lambda x: 0}, r"mine cannot be called with \(x, y\)"),
        ({"mine": 3}, "must be one of"),
        ({"my index": naive}, "must be a letter"),
        ([granger], "'granger' is built in"),
        ([lambda x, y: (0, 0), lambda x, y: (1, 1)], "two methods are called 'lambda'"),
    ],
)
def test_a_function_that_cannot_be_used_is_named(methods, message):
    with pytest.raises(ValueError, match=message):
        ww.analyse(delayed(1), methods=methods)


@pytest.mark.parametrize(
    "answer", [1.0, None, (1, 2, 3), "12", (None, 1), {"xy": 1, "yx": 2}, np.ones((2, 1)), (1j, 1)]
)
def test_significance_explains_a_wrong_shape(answer):
    with pytest.raises(ValueError, match=r"must return two numbers, \(xy, yx\), but returned"):
        ww.significance(lambda x, y: answer, np.arange(50.0), np.arange(50.0))


def test_significance_survives_a_function_that_spoils_its_inputs():
    x, y = delayed(1).to_numpy().T
    spoiling = ww.significance(naive, x, y)
    assert spoiling == ww.significance(lambda x, y: naive(x.copy(), y.copy()), x, y)
    assert spoiling.xy.p == 1 / 200


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--methods theirs:fixed,granger", {"fixed": 1}),
        ("--methods granger --configfile mine.yaml", {"mine": 7, "other": 1}),
        ("--methods granger,mine --configfile mine.yaml", {"mine": 7}),
    ],
)
def test_the_command_takes_a_function_or_a_config(write, arguments, expected):
    write("theirs.py", "def fixed(x, y, value=1):\n    return value, value")
    entry = 'function: "theirs:fixed"'
    write("mine.yaml", f"plugins: {{mine: {{{entry}, options: {{value: 7}}}}, other: {{{entry}}}}}")
    delayed(1).to_csv("data.csv", index=False)
    done = CliRunner().invoke(app, ["analyse", "data.csv", "--json", *arguments.split()])
    values = {row["method"]: row["value"] for row in json.loads(done.stdout)["table"]}
    del values["granger"]
    assert values == expected
