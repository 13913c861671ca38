"""The HTML report."""

from html.parser import HTMLParser

import numpy as np
import pytest

import whichway as ww
from whichway import report
from whichway.recording import as_recording
from whichway.report import charts

X, Y = ww.systems.linear(300, 0.6)


class Page(HTMLParser):
    def __init__(self, analysis, title=""):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(report.render(analysis, title))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [found[attribute] for _, found in self.tags if attribute in found]


@pytest.fixture(scope="module")
def analysis():
    return ww.analyse({'<script>"': X, "$x_{": Y})


def test_the_page_has_every_part(analysis):
    page = Page(analysis)
    figures = " ".join(page.values("aria-label"))
    parts = ("over time", "against its null", "delay scan", "library size")
    assert [figures.count(part) for part in parts] == [2, 4, 4, 1]
    for text in (analysis.verdicts[0].text, analysis.methods, analysis.caveat):
        assert text in page.text


def test_names_stay_text_and_nothing_is_fetched(analysis):
    page = Page(analysis, "<img src=x>.csv")
    assert not {tag for tag, _ in page.tags} & {"script", "img", "link"}
    assert all(target.startswith("#") for target in page.values("href"))
    assert '$x_{ → <script>"' in page.text
    assert '<script>" over time' in page.values("aria-label")


@pytest.mark.parametrize("rows", [4, 21, 300])
def test_short_gappy_and_unusable_series_are_drawn_without_nan(rows):
    gappy = np.where(np.arange(rows) % 11 == 3, np.nan, X[:rows])
    page = Page(ww.analyse({"x": gappy, "y": Y[:rows], "flat": np.ones(rows)}))
    assert "flat cannot be used: it is constant" in page.text
    assert not any("nan" in path or "inf" in path for path in page.values("d"))


def test_a_long_series_is_drawn_small_and_keeps_its_spike():
    values = np.random.default_rng(0).normal(size=100_000)
    values[54_321] = 50
    plot = charts.series(as_recording({"x": values}), values)
    path = dict(plot.marks)["series"]
    assert len(path) < 30_000
    assert f" {plot.y(50):g}L" in path


def test_the_estimate_is_drawn_where_it_lies(analysis):
    scan = next(scan for scan in analysis.scans if scan.p_adjusted < 0.01)
    plot = charts.null(scan)
    assert plot.x(scan.null.max()) < plot.x(scan.value) <= plot.x.stop
    assert dict(plot.marks)["estimate"].startswith(f"M{plot.x(scan.value):g} ")
