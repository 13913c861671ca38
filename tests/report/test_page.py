"""The HTML report."""

import base64
import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from toy_networks import analysed_food_web, analysed_sixty

import whichway as ww
from whichway import report
from whichway.analysis import Scan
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

    def picture_text(self):
        (source,) = self.values("src")
        svg = base64.b64decode(source.removeprefix("data:image/svg+xml;base64,"), validate=True)
        return set(ElementTree.fromstring(svg).itertext())


def points(plot, style):
    return np.array(re.findall(r"[ML]([\d.]+) ([\d.]+)", dict(plot.marks)[style]), float).T


@pytest.fixture(scope="module")
def analysis():
    return ww.analyse({'<script>"': X, "$x_{": Y})


def test_the_page_has_every_part(analysis):
    page = Page(analysis)
    figures = " ".join(page.values("aria-label"))
    parts = ("over time", "the shape", "delay profile", "library size")
    assert [figures.count(part) for part in parts] == [2, 1, 4, 1]
    for text in (analysis.verdicts[0].text, analysis.methods, analysis.caveat):
        assert text in page.text


def test_names_stay_text_and_nothing_is_fetched(analysis):
    page = Page(analysis, "<img src=x>.csv")
    assert not {tag for tag, _ in page.tags} & {"script", "link"}
    assert {'<script>"', "$x_{"} <= page.picture_text()
    assert all(target.startswith("#") for target in page.values("href"))
    assert '$x_{ → <script>"' in page.text
    assert '<script>" over time' in page.values("aria-label")


@pytest.mark.parametrize("rows", [4, 21, 300])
def test_short_gappy_and_unusable_series_are_drawn_without_nan(rows):
    gappy = np.where(np.arange(rows) % 11 == 3, np.nan, X[:rows])
    page = Page(ww.analyse({"x": gappy, "y": Y[:rows], "flat": np.ones(rows)}))
    assert page.text.count("flat cannot be used: it is constant") == 1
    assert not any("nan" in path or "inf" in path for path in page.values("d"))


def test_a_network_opens_with_its_graph_and_has_every_kind_of_pair():
    analysis = analysed_food_web()
    page = Page(analysis)
    order = [tag for tag, _ in page.tags if tag in ("img", "table", "svg")]
    assert order[:3] == ["img", "table", "svg"]
    assert set(analysis.names) <= page.picture_text()
    assert " ".join(page.values("aria-label")).count("the shape") == 4
    assert {target[1:] for target in page.values("href")} == set(page.values("id"))
    for text in ("lynx lowers hares", "Within one step", "rain → grass → hares"):
        assert text in page.text
    assert page.text.count("flat") == 1
    assert report.render(analysis) == report.render(analysis)


def test_sixty_series_make_a_small_page_that_says_what_it_leaves_out():
    page = Page(analysed_sixty())
    assert len(report.render(analysed_sixty())) < 500_000
    for text in ("24 strongest of 40 links", "20 of the 60 series", "300 of 3,540 rows"):
        assert text in page.text
    assert " ".join(page.values("aria-label")).count("library size") == 3


def test_a_long_series_is_drawn_small_and_keeps_its_spike(analysis):
    values = np.random.default_rng(0).normal(size=100_000)
    values[54_321] = 50
    plot = charts.series(replace(analysis, recording=as_recording({"x": values})), "x")
    path = dict(plot.marks)["series"]
    assert len(path) < 30_000
    assert f" {plot.y(50):g}L" in path


def test_the_clock_lies_on_its_series_in_thinned_trials():
    rows = np.arange(602) % 301
    cycle = 20 + 10 * np.sin(2 * np.pi * rows / 43)
    noise = np.random.default_rng(0).normal(size=(2, 602))
    data = {"x": np.split(cycle + noise[0], 2), "y": np.split(noise[1], 2)}
    analysis = ww.analyse(data, stride=2, nonlinear=False)
    plot = charts.series(analysis, "x")
    x, y = points(plot, "clock")
    expected = np.interp(x, plot.x(np.arange(602)), plot.y(cycle))
    assert x[-1] == plot.x(601)
    assert np.abs(y - expected).max() < 0.05 * np.ptp(expected)


def test_a_shape_falls_if_its_link_lowers_and_its_delay_is_marked():
    analysis = analysed_food_web()
    _, y = points(charts.shape(analysis, "lynx", "hares"), "forward")
    # Pixels count downwards.
    assert y[-1] > y[0] + 50
    (scan,) = (one for one in analysis.scans if (one.source, one.target) == ("lynx", "hares"))
    plot = charts.delays(scan, 3)
    assert points(plot, "dots estimate").tolist() == [[plot.x(3)], [plot.y(scan.values.max())]]


def test_a_null_band_is_called_what_it_is():
    scans = [("granger", 99), ("te_ksg", 12), ("te_ksg", 199)]
    said = [
        charts.null_band(Scan("x", "y", name, null=np.zeros(size), regression=name == "granger"))
        for name, size in scans
    ]
    assert said == ["95% of its null", "range of 12 surrogates", "95% of 199 surrogates"]
