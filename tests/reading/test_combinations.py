"""One table, written in random combinations of every form, gives the same numbers back."""

import gzip
import random
import zipfile

import numpy as np
import pandas as pd
import pytest

from whichway.reading import read_table
from whichway.recording import as_recording

CLOCKS = {
    "MS": [["%Y%m"], ["%Y", "%m"], ["%b %Y"], ["%Y-%m-%d"], ["%m", "%Y"]],
    "D": [
        ["%Y%m%d"],
        ["%Y", "%j"],
        ["%d.%m.%Y"],
        ["%m/%d/%Y"],
        ["%Y", "%m", "%d"],
        ["%d", "%m", "%Y"],
    ],
    "h": [["%Y%m%d%H"], ["%Y%m%d", "%H"], ["%Y-%m-%d %H:%M"], ["%Y", "%j", "%H%M"]],
    "10min": [
        ["%Y%m%d%H%M"],
        ["%Y-%m-%d", "%H:%M"],
        ["%Y", "%m", "%d", "%H", "%M"],
        ["%Y-%m-%d", "%H%M"],
    ],
}
CAUSES = "could have the day or the month first|could have decimals or thousands"


def written(seed):
    """The text, its series' names, their values, and their times."""
    pick, rng = random.Random(seed), np.random.default_rng(seed)
    size, count, freq = pick.choice([40, 75, 300]), pick.randint(2, 4), pick.choice(list(CLOCKS))
    start = pd.Timestamp(pick.randint(1960, 2020), pick.randint(1, 12), pick.randint(1, 28))
    times, forms = pd.date_range(start, periods=size, freq=freq), pick.choice(CLOCKS[freq])
    separator, headed = pick.choice([",", ";", "\t", "|", " "]), pick.random() < 0.8
    if separator == " ":
        forms = [form.replace("%b ", "%b-") for form in forms]
    values = rng.normal(pick.choice([0, 30]), 5, (count, size)).round(pick.choice([0, 1, 2]))
    code = pick.choice(["NA", "MM", "-200", "-9999", "#####", "k.A."] + [""] * (separator != " "))
    for own in values[: pick.randint(0, count)]:
        own[rng.choice(size, 3, replace=False)] = np.nan
    comma = separator in ";\t" and pick.random() < 0.5

    def cell(value):
        return code if np.isnan(value) else f"{value:g}".replace(".", "," if comma else ".")

    names = pick.sample(["flow", "T", "Pegel", "débit", "x_1", "雨", "CO2"], count)
    clock = pick.sample(["c1", "Zeitpunkt", "STAMP", "aika", "k", "jour"], len(forms))
    kept = [i for i in range(size) if i not in pick.choice([(), (), (11, 12, 30)])]
    stamps = {i: [times[i].strftime(form) for form in forms] for i in kept}
    if pick.random() < 0.25:
        header = [*clock, "what", "reading"]
        rows = [[*stamps[i], names[j], cell(values[j, i])] for j in range(count) for i in kept]
    else:
        header = [*clock, *names]
        rows = [[*stamps[i], *map(cell, values[:, i])] for i in kept]
        names = names if headed else None
    values[:, np.setdiff1d(range(size), kept)] = np.nan
    quote = '"{}"' if pick.random() < 0.2 and separator != " " else "{}"
    body = [separator.join(map(quote.format, row)) for row in rows[:: pick.choice([1, 1, -1])]]
    head = [separator.join(header)] * headed
    if headed and pick.random() < 0.3:
        head.append(separator.join(["[-]"] * len(clock) + ["m/s"] * (len(header) - len(clock))))
    if headed and pick.random() < 0.2:
        head = [f"#{line}" for line in head]
    if pick.random() < 0.25:
        body[20:20] = head
    top = pick.choice(
        [[], ["# Made up", "#"], ["Report", ""], [f"Site:{separator}North", "Height 12 m", ""]]
    )
    foot = pick.choice([[], ["", "Source: the office, 2024"], ["END"], ["# done"]])
    return pick.choice(["\n", "\r\n"]).join([*top, *head, *body, *foot, ""]), names, values, times


@pytest.mark.parametrize("seed", range(150))
def test_the_same_numbers_come_back(tmp_path, seed):
    text, names, values, times = written(seed)
    path, data = tmp_path / "data", text.encode(["utf-8", "utf-8-sig", "utf-16"][seed % 3])
    path.write_bytes(gzip.compress(data) if seed % 5 == 1 else data)
    if seed % 5 == 2:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("data.txt", data)
    try:
        recording = as_recording(read_table(path))
    except ValueError as error:
        assert any(cause in str(error) for cause in CAUSES.split("|"))
        return
    found = [recording.series[name] for name in names or recording.series]
    assert len(recording.series) == len(values), recording.notes
    np.testing.assert_array_equal(found, values)
    np.testing.assert_array_equal(recording.time, times)
