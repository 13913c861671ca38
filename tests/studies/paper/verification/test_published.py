"""Reading the authors' files, and verifying real estimates against them."""

import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fake_cubes import fake_cube

from whichway import indices, systems
from whichway.studies.paper.verification import paper_options, table3, verify
from whichway.studies.paper.verification.published import AUTHORS_FILES, load_published

PUBLISHED = Path(__file__).parents[5] / "shared" / "published"
needs_files = pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the authors' files are absent")


@pytest.fixture
def url(tmp_path, monkeypatch):
    """Serve the test's folder on the loopback interface."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_missing_or_altered_file_is_refused_by_name(tmp_path, url):
    for location in (tmp_path, url):
        with pytest.raises(FileNotFoundError, match=r"has no lp_values\.csv"):
            load_published(location)
    (tmp_path / "lp_values.csv").write_text("0.1,0.2\n")
    for location in (tmp_path, url):
        with pytest.raises(ValueError, match=r"lp_values\.csv .* SHA-256"):
            load_published(location)


@needs_files
def test_a_url_without_the_samples_gives_the_three_files(tmp_path, url):
    for name in AUTHORS_FILES:
        shutil.copy(PUBLISHED / name, tmp_path)
    sizes = {experiment: len(rows) for experiment, rows in load_published(url).items()}
    assert sizes == {"linear": 20_200, "ulam": 40_400, "henon_uni": 30_300}


@needs_files
def test_our_record_of_table3_is_the_printed_one():
    theirs = pd.read_csv(PUBLISHED / "table3.csv").melt(["method", "column"], var_name="quantity")
    rows = table3.printed().merge(theirs)
    turned = (rows.method == "ccm") & (rows.quantity == "f")
    assert len(rows) == 260
    assert np.array_equal(rows.reference.mask(turned, -rows.reference), rows.value)


@needs_files
def test_real_estimates_pass_until_one_value_is_changed():
    methods = ["te_hist", "ccm"]
    cube = fake_cube("ulam", methods, couplings=[0.3], runs=1).sel(T=[1000])
    x, y = systems.ulam(1000, 30 * 0.01, seed=0)
    for method in methods:
        result = indices.INDICES[method](x, y, **paper_options.index_options("ulam", 1000)[method])
        cube.value.loc[{"method_name": method}] = np.reshape([result.xy, result.yx], (2, 1, 1, 1))
    report = verify({"ulam": cube}, PUBLISHED)
    assert (report["passed"], report["compared"]) == (True, 4)

    cube.value[0, 0, 0, 0, 0] += 1e-8
    report = verify({"ulam": cube}, PUBLISHED)
    assert not report["passed"]
    (wrong,) = report["sections"]["published"]["unexplained"]
    assert (wrong["method"], wrong["coupling"], wrong["quantity"]) == ("te_hist", 0.3, "xy")
