"""The scores, laid out with one row for each index."""

from pathlib import Path

import numpy as np
import pandas as pd

from whichway import indices
from whichway.studies.scorecard.scores import POOLED
from whichway.studies.scorecard.wording import CAPTION, MEASURES
from whichway.studies.tables import ABSENT, Table

_KEYS = ["measure", "system", "level"]


def read_scores(path: str | Path) -> pd.DataFrame:
    """Read the long table. A name such as `NA`, or a level such as `1`, stays text."""
    text = dict.fromkeys(["method", *_KEYS], str)
    missing = {name: [""] for name in ("value", "low", "high")}
    return pd.read_csv(path, dtype=text, keep_default_na=False, na_values=missing)


def cell(score: pd.Series) -> str:
    """A value and its interval."""
    form = MEASURES[score.measure].form
    if np.isnan(score.value):
        return ABSENT
    value, low, high = map(form.format, (score.value, score.low, score.high))
    return value if low == high or np.isnan(score.low) else f"{value} ({low} to {high})"


def scorecard(scores: pd.DataFrame) -> Table:
    """Every score in the CSV, and the main ones for a reader."""
    columns = {}
    for (measure, system, level), rows in scores.groupby(_KEYS, sort=False):
        name = "_".join(part for part in (measure, level, system) if part not in ("", POOLED))
        by_method = rows.set_index("method")
        columns[name] = by_method.value
        if measure != "errors":
            columns |= {f"{name}_{end}": by_method[end] for end in ("low", "high")}
    tidy = pd.DataFrame(columns).rename_axis("method").reset_index()

    header, cells = ["Index"], [tidy.method.map(indices.label)]
    for name, rows in scores[scores.system == POOLED].groupby("measure", sort=False):
        measure, levels = MEASURES[name], rows.level.unique()
        if name in ("g", "defined") or (name == "errors" and not rows.value.any()):
            continue
        # Noise is the last family of perturbations, and the one that moves the indices most.
        level = levels[-1 if name == "f" else len(levels) // 2]
        header.append(f"{measure.title}, {measure.level.format(level)}" if level else measure.title)
        cells.append(rows[rows.level == level].apply(cell, axis=1))
    return Table(CAPTION, tidy, header, [list(row) for row in zip(*cells, strict=True)])
