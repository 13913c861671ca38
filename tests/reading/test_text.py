"""One table, saved as text in many ways."""

import numpy as np
import pandas as pd
import pytest

from whichway.reading import limits, read_table

ROWS = [
    ["1204.5", "-0.25"],
    ["987.25", "0.5"],
    ["1500", "-1.125"],
    ["2210.75", "2"],
    ["1999.5", "0.75"],
    ["640.5", "-3.5"],
]
CLEAN = pd.DataFrame(np.array(ROWS, float), columns=["flow", "level"])


def body(separator=",", cell=str):
    return "".join(separator.join(map(cell, row)) + "\n" for row in ROWS)


def grouped(mark, decimal):
    return lambda cell: f"{float(cell):,}".translate({ord(","): mark, ord("."): decimal})


def comma(cell):
    return cell.replace(".", ",")


CSV = "flow,level\n" + body()
SAME = {
    "clean": CSV,
    "semicolons": CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", " | "),
    "spaces": "  flow   level\n" + body("   ", " {}".format),
    "aligning tabs": "flow\tlevel\n" + body("\t").replace("1500\t", "1500\t\t"),
    "quoted names and spaces": '"flow" "level"\n' + body(" "),
    "all quoted": '"flow", "level"\n' + body(", ", '"{}"'.format),
    "padded names": " flow , level \n" + body(", "),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "no last line end": CSV.rstrip(),
    "blank lines": "\n" + CSV.replace("1500", "\n  \n1500") + "\n\n",
    "trailing separators": CSV.replace("\n", ",\n") + ",,\n,,\n",
    "trailing separators on data only": "flow,level\n" + body().replace("\n", ",\n"),
    "title": "River report,\n,\n" + CSV,
    "settings": "Station,Upper weir\nRate,100\n\n" + CSV,
    "comments": '# A 5" pipe, upstream\n% more\n' + CSV + "# end\n",
    "commented header": "# made by a script\n# flow level\n" + body(" "),
    "separator hint": "sep=;\n" + CSV.replace(",", ";"),
    "group row": "Readings,\n" + CSV,
    "units": "flow,level\nl/s,m\n" + body(),
    "no units": "flow,level\n-,-\n" + body(),
    "ruled": "flow   level\n-----  -----\n" + body("  "),
    "footer": CSV + "Total,-1.625\nSource: the gauge\n",
    "decimal commas": "flow;level\n" + body(";", comma),
    "decimal commas and spaces": "flow level\n" + body(" ", comma),
    "quoted decimal commas": "flow,level\n" + body(",", lambda cell: f'"{comma(cell)}"'),
    "thousands commas": "flow,level\n" + body(",", lambda cell: f'"{grouped(",", ".")(cell)}"'),
    "thousands points": "flow;level\n" + body(";", grouped(".", ",")),
    "thousands spaces": "flow;level\n" + body(";", grouped("\xa0", ",")),
    "typographic minus": CSV.replace("-", "−"),
    "brackets": "flow,level\n" + body(",", lambda c: f"({c[1:]})" if c[0] == "-" else c),
    "units in cells": "flow,level\n" + body(",", "{} kg".format),
    "fortran": "flow level\n" + body(" ", lambda cell: f"{float(cell):E}".replace("E", "D")),
}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "data.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "data.csv")

    return read


@pytest.mark.parametrize("way", SAME)
def test_reads_as_the_clean_file(read, way):
    pd.testing.assert_frame_equal(read(SAME[way]), CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    frame = read("débit,T (°C)\n" + body(), encoding)
    pd.testing.assert_frame_equal(frame, CLEAN.set_axis(["débit", "T (°C)"], axis=1))


def test_a_rare_character_is_not_taken_for_another_encoding(read):
    assert read("x,remark\n" + "1,the reading was fine\n" * 200 + "−2,low\n")["x"].min() == -2


@pytest.mark.parametrize("top", ["", "Readings from the upper weir\n", "# Source: weir\n"])
@pytest.mark.parametrize("separator", [",", " "])
def test_columns_without_a_header_are_numbered(read, top, separator):
    pd.testing.assert_frame_equal(read(top + body(separator)), CLEAN.set_axis(["1", "2"], axis=1))


@pytest.mark.parametrize("header", ['"flow","level"', ",flow,level"])
def test_row_names(read, header):
    rows = "".join(f'"{i}",{",".join(row)}\n' for i, row in enumerate(ROWS))
    frame = read(f"{header}\n{rows}")
    pd.testing.assert_frame_equal(frame.drop(columns="row"), CLEAN)


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("Station,Weir\nflow (l/s),rain (mm/h)\n", ["flow (l/s)", "rain (mm/h)"]),
        ("Mean flow   level\n", ["Mean flow", "level"]),
        ("flow (l/s) level (m)\n", ["flow (l/s)", "level (m)"]),
        ("#flow level\n#l/s m\n", ["flow", "level"]),
    ],
)
def test_names_with_spaces_or_units(read, top, names):
    frame = read(top + body("," if "," in top else " "))
    pd.testing.assert_frame_equal(frame, CLEAN.set_axis(names, axis=1))


def test_a_loggers_header_of_four_lines(read):
    top = "TOA5,Weir,CR1000\nTIMESTAMP,flow,level\nTS,cfs,feet\n,Avg,Smp\n"
    frame = read(top + "".join(f"2020-01-0{day},1.5,2.5\n" for day in range(1, 9)))
    assert (list(frame), len(frame)) == (["TIMESTAMP", "flow", "level"], 8)


def test_names_that_are_numbers_or_repeated(read):
    assert list(read("0,1\n" + body())) == ["0", "1"]
    assert list(read("flow,2\n" + body())) == ["flow", "2"]
    assert list(read("x,x\n" + body())) == ["x", "x (2)"]


@pytest.mark.parametrize("spelling", ["", "NA", "n/a", "NaN", "#N/A", "#DIV/0!", "-", ".", "null"])
@pytest.mark.parametrize("row", [0, 2])
def test_missing_values(read, spelling, row):
    expected = CLEAN.copy()
    expected.loc[row, "flow"] = np.nan
    pd.testing.assert_frame_equal(read(CSV.replace(ROWS[row][0], spelling)), expected)


def test_a_row_of_separators_is_a_missing_sample(read):
    assert read(CSV.replace("1500", ",\n1500")).isna().sum().tolist() == [1, 1]


def test_stray_text_is_kept_and_its_line_named(read):
    frame = read(CSV.replace("1204.5", "about 1200"))
    assert frame["flow"].tolist()[:2] == ["about 1200", 987.25]
    assert "'about 1200' in line 2 of flow" in frame.attrs["notes"][0]


def test_labels_stay_text(read):
    frame = read("Gaze\neye,hand\nleft,none\nright,up\nleft,\nright,up\nleft,none\n")
    assert frame["eye"].tolist() == ["left", "right", "left", "right", "left"]
    assert frame["hand"].fillna("?").tolist() == ["none", "up", "?", "up", "none"]
    assert read("left up\nright up\nleft down\n")["1"].tolist() == ["left", "right", "left"]


def test_a_quoted_line_break_keeps_later_line_numbers(read):
    with pytest.raises(ValueError, match=r"line 6 \(7,8,c,9\) has 4 values where 3"):
        read('x,y,remark\n1,2,"a\nb"\n3,4,b\n5,6,b\n7,8,c,9\n')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("# nothing yet\n", "holds no data"),
        ("x,y\n", "no rows of data"),
        (
            "x;y\n1,234;5\n987;6\n2,345;7\n",
            "'1,234' in line 2 of x could have decimals or thousands",
        ),
        ("x y z\n1 2 3\n4 5 6\n7 8 9\n1 2\n3 4 5\n", r"line 5 \(1 2\).*write NA"),
        ("x,y\n1,5,2,5\n3,5,4,5\n5,5,6,5\n", "line 2 .* 4 values where 2 are expected"),
        ('x,y\n1,2\n"3,4\n5,6\n', "line 3 opens a quotation"),
        ("\0\1\2\x81" * 100, "binary file, not text"),
        ('x,y,r\n1,2,"a\n3,4,b\n5,6,c"\n', "line 2 opens a quotation"),
    ],
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_CELLS", "MOST_COLUMNS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(ValueError, match=r"more than|the limit is"):
        read(CSV)
