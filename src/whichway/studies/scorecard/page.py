"""The scorecard as one HTML page that needs no other file."""

import base64
from html import escape
from pathlib import Path

import pandas as pd

from whichway import __version__, indices
from whichway.core.atomic import replacing
from whichway.studies.scorecard import wording
from whichway.studies.scorecard.scores import POOLED
from whichway.studies.scorecard.table import cell
from whichway.studies.scorecard.wording import MEASURES

_HEAD = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Scorecard</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1040px; margin: auto; padding: 1rem }
img { max-width: 100% } div { overflow-x: auto }
table { border-collapse: collapse; font-size: .85rem; white-space: nowrap }
th, td { padding: .15rem .6rem; text-align: right; border-bottom: 1px solid #d8dde3 }
tbody th { text-align: left }
</style>
<h1>Scorecard</h1>"""


def write_page(scores: pd.DataFrame, study: str, picture: str | Path, path: str | Path) -> None:
    """Write the figure `picture`, a PNG, and a table for each measure."""
    image = base64.b64encode(Path(picture).read_bytes()).decode()
    parts = [
        _HEAD,
        f"<p>Study <b>{escape(study)}</b>, whichway {__version__}. Intervals are at 95%.</p>",
        f'<img alt="A summary of the tables below" src="data:image/png;base64,{image}">',
    ]
    for name, rows in scores.groupby("measure", sort=False):
        measure = MEASURES[name]
        parts += [f"<h2>{escape(measure.title)}</h2>", f"<p>{escape(measure.meaning)}</p>"]
        if not rows.level.any():
            parts.append(_grid(rows, rows.system.map(wording.system)))
            continue
        for system, own in rows.groupby("system", sort=False):
            grid = _grid(own, own.level.map(measure.level.format))
            folded = f"<details><summary>{escape(wording.system(system))}</summary>{grid}</details>"
            parts.append(grid if system == POOLED else folded)
    with replacing(path) as partial:
        partial.write_text("\n".join(parts), encoding="utf-8")


def _grid(rows: pd.DataFrame, columns: pd.Series) -> str:
    cells = rows.assign(text=rows.apply(cell, axis=1), column=columns)
    grid = cells.pivot(index="method", columns="column", values="text")
    grid = grid.loc[rows.method.unique(), columns.unique()].rename(index=indices.label)
    return f"<div>{grid.rename_axis(index=None, columns=None).to_html(border=0)}</div>"
