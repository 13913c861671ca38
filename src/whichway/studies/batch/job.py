"""One file's job: reading it and analysing it. What is wrong with a file is a result too."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from whichway.analysis import analyse
from whichway.core.arrays import Array
from whichway.reading import read_table
from whichway.recording import Recording
from whichway.studies.estimates import Estimates, read_estimates

READING = ("sheet", "separator", "decimal", "header")
ARRANGING = ("columns", "time", "trial", "condition", "where", "shape", "missing")
KEPT = ("link", "delay", "sign", "effect", "low", "high", "p_adjusted", "strength", "same_step")
"""The columns of an analysis's network that go into the cube."""


class Analysed(NamedTuple):
    """A file's series, and its `network` by source and target among `names`; or its `problem`."""

    recording: Recording | None
    names: list[str]
    network: dict[str, Array]
    problem: str = ""


def analysed(path: str, options: Mapping[str, Any]) -> Estimates:
    """The arrays that `load` reads."""
    reading = {k: v for k, v in options.items() if k in (*READING, "time", "trial", "missing")}
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            raise ValueError("it is not a plain file")
        frame = read_table(path, **reading)
        found = analyse(frame, **{k: v for k, v in options.items() if k not in READING})
    except MemoryError:
        # The next attempt is given more.
        raise
    except Exception as error:
        # Whatever one file sets off must cost no other.
        problem = str(error).removeprefix(f"cannot read {path}: ")
        if isinstance(error, OSError) and error.strerror:
            problem = error.strerror
        elif not isinstance(error, ValueError):
            problem = f"{type(error).__name__}: {problem}"
        return {"about": np.array(json.dumps({"problem": problem}))}
    recording, network = found.recording, found.to_xarray()
    about = {
        "series": [*map(str, recording.series)],
        "conditions": [*map(str, recording.conditions)],
        "unusable": {str(name): why for name, why in recording.unusable.items()},
        "step": recording.step,
        "notes": recording.notes,
    }
    arrays = {
        "about": json.dumps(about),
        "values": [*recording.series.values(), *recording.conditions.values()],
        "ends": recording.ends,
        "time": recording.time,
        "where": recording.where,
    } | {name: network[name] for name in KEPT}
    return {name: np.asarray(one) for name, one in arrays.items() if one is not None}


def load(path: str | Path) -> Analysed:
    """Read what `analysed` gave, from the file that `write_estimates` put it in."""
    arrays = read_estimates(path)
    about = json.loads(arrays["about"].item())
    if "problem" in about:
        return Analysed(None, [], {}, about["problem"])
    values = iter(arrays["values"])
    series, conditions = (
        {name: next(values) for name in about[k]} for k in ("series", "conditions")
    )
    recording = Recording(
        series, conditions, arrays["ends"], arrays.get("time"), about["step"], about["unusable"],
        about["notes"], arrays.get("where"),
    )  # fmt: skip
    return Analysed(recording, [*series, *about["unusable"]], {name: arrays[name] for name in KEPT})
