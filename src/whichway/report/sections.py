"""The answer to a follow-up question as a section of a page."""

from typing import TYPE_CHECKING, Any

from whichway.followup import results
from whichway.report.contents import MOST_ROWS
from whichway.report.pictures import embedded

if TYPE_CHECKING:
    import xarray as xr


def section(dataset: "xr.Dataset") -> dict[str, Any]:
    """The values that the template `section.html` uses."""
    wording = results.wording(dataset)
    return {
        "heading": results.heading(dataset),
        "picture": embedded(lambda: results.figure(dataset)),
        "sentences": wording.sentences(dataset),
        "table": results.cells(dataset, MOST_ROWS),
        "notes": results.notes(dataset),
        "methods": wording.methods(dataset),
    }
