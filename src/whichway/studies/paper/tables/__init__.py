"""The paper's tables, from cubes."""

from collections.abc import Callable, Iterable
from pathlib import Path

from whichway.figures.summaries import Cubes
from whichway.studies.paper.tables.contents import options, sensitivity, timings
from whichway.studies.tables import Table, save

TABLES: dict[str, Callable[[Cubes], Table]] = {
    "table3": sensitivity,
    "tableS1": options,
    "tableS2": timings,
}


def write_table(name: str, cubes: Cubes, paths: Iterable[str | Path]) -> None:
    """Write one table to each path, in the format of its suffix: .csv, .md, .tex or .html."""
    save(TABLES[name](cubes), paths)
