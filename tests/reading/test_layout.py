"""The table among all that surrounds it."""

import numpy as np
import pandas as pd
import pytest
from tables import DAYS, N, X, Y, check, frame, lines, recorded, said, without

BARE, DATED, SPACED = lines(), lines(date=DAYS), lines(" ", date=DAYS)
HEAD = "date,x,y"
AROUND = {
    "a wide preamble": ["Site:,North,Height:,12.5,m", "Owner,Office", "", HEAD, *DATED],
    "a preamble as wide as the table": ["Station,Upper weir,River Ouse", "", HEAD, *DATED],
    "settings just above": ["Station:,Upper weir,Ouse", "Height,12,m", HEAD, *DATED],
    "a preamble longer than the table": [
        *(f"Remark {i}: all is well" for i in range(400)),
        HEAD,
        *DATED,
    ],
    "a small table first": ["lat,lon,height", "52.1,4.3,12", "", HEAD, *DATED],
    "a wider table first": ["id,lat,lon,height", *["1,52.1,4.3,12"] * 4, "", HEAD, *DATED],
    "a small table last": [HEAD, *DATED, "", "statistic,first,second", "least,1,2", "most,3,4"],
    "a summary under the same header": [
        HEAD,
        *lines(date=DAYS.strftime("%Y%m%d")),
        "Yearly means",
        HEAD,
        *(f"{year},1.5,2.5" for year in range(2015, 2023)),
    ],
    "a logger": ["TOA5,Site,1234", "date,x,y", "TS,degC,%", ",Avg,Avg", *DATED],
    "types below the names": ["date x y", "10d 14n 14n", *SPACED],
    "descriptions below the names": [HEAD, "Day,Air temperature,Wind speed", *DATED],
    "two levels": ["Price,Close,Close", "Ticker,x,y", "date,,", *DATED],
    "prose, then a commented header": ["Record, hourly, made up", "", "# date, x, y", "", *DATED],
    "a commented header with units": ["#date x y", "#day m/s m", *SPACED],
    "units that name a time": ["#STN when x y", "#no yr m/s kt", *(f"A {line}" for line in SPACED)],
    "pages": [
        line for i in range(0, N, 25) for line in (f"Page {i}", HEAD, "d,m,m", *DATED[i : i + 25])
    ],
    "pages with spaces": [
        line for i in range(0, N, 40) for line in ("date x y", *SPACED[i : i + 40], "Page 1 of 3")
    ],
    "a message among the data": [HEAD, *DATED[:50], "Logger restarted", *DATED[50:]],
    "a long footer": [HEAD, *DATED, "Mean,20,5", *(f"Note {i}, see above" for i in range(80))],
    "numbers above and below": ["2021 2022", "date x y", *SPACED, "-99.9", "Made up in 2024"],
}


@pytest.mark.parametrize("way", AROUND)
def test_the_table_is_found(tmp_path, way):
    check(recorded(tmp_path, AROUND[way]), "1 day")


def test_every_line_is_accounted_for(tmp_path):
    text = ["# c", "Title", HEAD, "d,m,m", *DATED[:9], HEAD, *DATED[9:], "End", "# c"]
    assert recorded(tmp_path, text).notes[:5] == [
        "Line 3 was read as the header.",
        "Lines 2, 4 were skipped above the data.",
        "Line 14 was skipped among the data, as text or a repeated header.",
        "Line 126 was skipped below the data, as a summary or footnote.",
        "Lines 1, 127 were skipped as comments.",
    ]


@pytest.mark.parametrize("names", [("x", "y"), ("x", "2")])
def test_with_no_time_a_repeated_header_ends_a_trial(tmp_path, names):
    head = ",".join(names)
    recording = recorded(tmp_path, [head, *BARE[:50], head, *BARE[50:]])
    check(recording, names=names)
    assert recording.ends.tolist() == [50, N]


def test_two_tables_are_refused_until_one_is_picked(tmp_path):
    text = ["x,y", *BARE, "", "y,x", *BARE]
    with pytest.raises(ValueError, match=r"line 1 and another from line 123.*header option"):
        recorded(tmp_path, text)
    check(recorded(tmp_path, text, header=1))
    check(recorded(tmp_path, text, header=123), names="yx")


def test_groups_above_repeated_names(tmp_path):
    rows = lines(date=DAYS, a=X + 1, b=Y + 1)
    recording = recorded(tmp_path, [",North,,South,", "date,flow,level,flow,level", *rows])
    assert list(recording.series) == ["North flow", "North level", "South flow", "South level"]


def test_quoting_comes_before_comments(tmp_path):
    remarks = np.where(np.arange(N) % 30 == 5, 'first\n#2 "second"\n\n% third', "ok")
    check(recorded(tmp_path, frame(remark=remarks).to_csv(index=False)))


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("word", ["########", "MM", "k.A.", "***", "нет"])
@pytest.mark.parametrize("header", [True, False])
def test_a_repeated_word_is_missing(tmp_path, separator, word, header):
    x, y = without(X, 0, 40, 41, N - 1), without(Y, 41)
    text = pd.DataFrame({"1": x, "2": y}).to_csv(
        sep=separator, na_rep=word, index=False, header=["x", "y"] if header else False
    )
    check(recorded(tmp_path, text), names="xy" if header else "12", values=(x, y))


def test_many_short_rows_are_not_a_footer(tmp_path):
    with pytest.raises(ValueError, match=r"line 92 .* has 2 values where 3"):
        recorded(
            tmp_path, ["date x y", *SPACED[:90], *(row.rsplit(" ", 1)[0] for row in SPACED[90:])]
        )


def test_a_sensor_that_is_mostly_out(tmp_path):
    y = without(Y, *range(20, 110))
    text = frame(date=DAYS).assign(y=y).to_csv(na_rep="OFF", index=False)
    check(recorded(tmp_path, text), values=(X, y))


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M:%S"])
@pytest.mark.parametrize("head", ["site when zone x y", "site date clock zone x y"])
def test_a_date_and_a_time_among_spaces(tmp_path, form, head):
    times = pd.date_range("2021-03-13", periods=N, freq="15min")
    rows = [f"AB {t:{form}} UTC {x} {y}" for t, x, y in zip(times, X, Y, strict=True)]
    check(recorded(tmp_path, [head, *rows]), "15 minutes")


def test_the_user_has_the_last_word(tmp_path):
    check(recorded(tmp_path, ["x:y", *lines(":")], separator=":"))
    check(recorded(tmp_path, ["a,b", "x,y", "c,d", *BARE], header=2))
    check(recorded(tmp_path, ["a,b", *BARE], header=0), names="12")
    for mark, first in {",": 1.234, ".": 1234}.items():
        text = "x;y\n1,234;5\n987;6\n2,345;7\n"
        assert recorded(tmp_path, text, decimal=mark).series["x"][0] == first
    text = ["x,y", *BARE[:7], "broken,0", *BARE[8:]]
    assert "'broken' in line 9 of x is not a number" in said(recorded(tmp_path, text))
    check(recorded(tmp_path, text, missing=["broken", 0]), values=(without(X, 7), without(Y, 7)))
