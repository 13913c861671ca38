"""The scorecard as one HTML page that needs no other file."""

import base64
from pathlib import Path

import pandas as pd

from whichway import indices
from whichway.core.atomic import write_text
from whichway.core.pages import page
from whichway.studies.scorecard import wording
from whichway.studies.scorecard.scores import POOLED
from whichway.studies.scorecard.table import cell
from whichway.studies.scorecard.wording import MEASURES
from whichway.studies.tables import Table


def write_page(scores: pd.DataFrame, study: str, picture: str | Path, path: str | Path) -> None:
    """Write the figure `picture`, a PNG, and a table for each measure."""
    image = base64.b64encode(Path(picture).read_bytes()).decode()
    measures = scores.groupby("measure", sort=False)
    sections = [(MEASURES[name], _tables(rows, MEASURES[name].level)) for name, rows in measures]
    values = {"study": study, "image": image, "sections": sections}
    write_text(path, page("Scorecard", "page.html", __package__, **values))


def _tables(rows: pd.DataFrame, level: str) -> list[tuple[str, Table]]:
    """A measure's tables, each with the name of the system under which it is folded away."""
    if not rows.level.any():
        return [("", _grid(rows, rows.system.map(wording.system)))]
    return [
        (wording.system(system) * (system != POOLED), _grid(own, own.level.map(level.format)))
        for system, own in rows.groupby("system", sort=False)
    ]


def _grid(rows: pd.DataFrame, columns: pd.Series) -> Table:
    cells = rows.assign(text=rows.apply(cell, axis=1), column=columns)
    grid = cells.pivot(index="method", columns="column", values="text")
    grid = grid.loc[rows.method.unique(), columns.unique()].rename(index=indices.label)
    return Table("", rows, ["", *grid.columns], grid.reset_index().to_numpy().tolist())
