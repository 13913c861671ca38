"""From every file's analysis to one cube, the comparison of the groups, and their report."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from whichway.core import saving
from whichway.core.atomic import write_text
from whichway.followup import results

# The drawing is named so that the digest of this code covers it.
from whichway.followup.compare import compare, drawing, study, wording  # noqa: F401
from whichway.report import write_report
from whichway.studies.batch.files import Entry
from whichway.studies.batch.job import ARRANGING, KEPT, READING, Analysed

_ABSENT = {"b": False, "i": 0, "f": np.nan, "U": "", "O": ""}


def cube(
    files: Sequence[Entry], found: Sequence[Analysed], paired: bool, options: Mapping[str, Any]
) -> xr.Dataset:
    """The comparison of the files that can be compared, and the analysis of each that had one."""
    problems = _problems(files, found, paired, options.get("logarithm"))
    used = [place for place in range(len(files)) if place not in problems]
    left_out = {files[place].name: problems[place] for place in sorted(problems)}
    if len(used) < 2:
        reasons = "".join(f"\n  {name}: {why}" for name, why in left_out.items())
        raise ValueError(f"fewer than two of the files can be compared:{reasons}")
    groups: dict[Any, dict[str, Any]] = {}
    for place in used:
        groups.setdefault(files[place].group, {})[files[place].subject] = found[place].recording
    choices = {k: v for k, v in options.items() if k not in (*READING, *ARRANGING)}
    compared = compare(groups, paired=paired and len(groups) > 1, **choices)

    absent = {name: _ABSENT[one.dtype.kind] for name, one in compared.variables.items()}
    whole = compared.assign_coords(recording=used).reindex(
        recording=range(len(files)), fill_value=absent
    )
    whole = whole.assign_coords(
        recording=[one.name for one in files],
        membership=("recording", [one.group for one in files]),
        subject=("recording", [one.subject for one in files]),
    )
    whole["problem"] = "recording", [problems.get(place, "") for place in range(len(files))]
    names = whole.source.values.tolist()
    for name in KEPT:
        kind = found[used[0]].network[name].dtype
        values = np.full((len(names), len(names), len(files)), _ABSENT[kind.kind], kind)
        for place, one in enumerate(found):
            if shared := [series for series in names if series in one.names]:
                here, there = ([labels.index(s) for s in shared] for labels in (names, one.names))
                values[..., place][np.ix_(here, here)] = one.network[name][np.ix_(there, there)]
        about = {"long_name": f"{name} in the recording's own analysis"}
        whole[f"own_{name}"] = ("source", "target", "recording"), values, about
    return results.stamp(whole, "compare", notes=results.notes(compared), left_out=left_out)


def _problems(
    files: Sequence[Entry], found: Sequence[Analysed], paired: bool, logarithm: bool | None
) -> dict[int, str]:
    """For each file that is left out of the comparison, the reason."""
    problems = {place: one.problem for place, one in enumerate(found) if one.recording is None}
    recordings = {place: one.recording for place, one in enumerate(found) if one.recording}
    places = list(recordings)
    misfits = study.misfits(list(recordings.values()), logarithm)
    problems |= {places[i]: why for i, why in misfits.items()}
    usable = {(one.group, one.subject) for i, one in enumerate(files) if i not in problems}
    groups = list(dict.fromkeys(one.group for one in files))
    for place, one in enumerate(files if paired else []):
        if lacking := [group for group in groups if (group, one.subject) not in usable]:
            problems.setdefault(place, f"subject {one.subject} has no usable file in {lacking[0]}")
    return problems


def write(cube: xr.Dataset, outputs: Mapping[str, str], title: str) -> None:
    """Save the `cube`, the `comparison` and `recordings` as tables, the `report` and `findings`."""
    results.save(cube, outputs["cube"])
    saving.write_csv(wording.table(cube), Path(outputs["comparison"]))
    recordings = {
        "file": cube.recording,
        "group": cube.membership,
        "subject": cube.subject,
        "rows": cube.n.max("target"),
        "links": cube.own_link.sum(["source", "target"]),
        "problem": cube.problem,
    }
    table = pd.DataFrame({name: column.values for name, column in recordings.items()})
    saving.write_csv(table, Path(outputs["recordings"]))
    write_report(cube, outputs["report"], title)
    lines = (
        "".join(c if c.isprintable() else ascii(c)[1:-1] for c in one)
        for one in wording.sentences(cube)
    )
    write_text(outputs["findings"], "".join(f"{line}\n" for line in lines))
