"""A result as one HTML page that needs no other file, no network and no script.

The terminal shares `wording`, so only `render` imports what needs Matplotlib.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from whichway.analysis import Analysis
from whichway.core.atomic import write_text

if TYPE_CHECKING:
    import xarray as xr

__all__ = ["render", "write_report"]


def render(
    analysis: "Analysis | xr.Dataset", title: str = "", *, followups: Iterable["xr.Dataset"] = ()
) -> str:
    """The page of `write_report`, as text.

    Parameters
    ----------
    analysis, title, followups
        As in `write_report`.

    Returns
    -------
    str
        The HTML.

    Examples
    --------
    >>> import whichway as ww
    >>> from whichway.report import render
    >>> data = dict(zip("xy", ww.systems.linear(300, 0.5)))
    >>> "Which drives which?" in render(ww.analyse(data))
    True
    """
    from whichway.core.pages import page
    from whichway.report.contents import contents
    from whichway.report.sections import section

    if hasattr(followups, "data_vars"):
        raise ValueError("followups takes a list of results, such as [whichway.spectral(data)]")
    sections = [section(one) for one in followups]
    if isinstance(analysis, Analysis):
        for one in sections:
            one["notes"] = [note for note in one["notes"] if note not in analysis.notes]
        values = contents(analysis) | {"followups": sections}
        return page("Which drives which?", "page.html", __name__, title=title, **values)
    sections.insert(0, section(analysis))
    return page(sections[0]["heading"], "followups.html", __name__, title=title, followups=sections)


def write_report(
    analysis: "Analysis | xr.Dataset",
    path: str | Path,
    title: str = "",
    *,
    followups: Iterable["xr.Dataset"] = (),
) -> None:
    """Save a page, whole or not at all.

    Parameters
    ----------
    analysis
        The result of `analyse`, or of `spectral`, `over_time`, `smap` or `compare`.
    path
        The HTML file.
    title
        Names the data.
    followups
        Results of `spectral`, `over_time`, `smap` or `compare`. Each adds a section.

    Examples
    --------
    >>> import whichway as ww
    >>> from whichway.report import write_report
    >>> data = dict(zip("xy", ww.systems.linear(300, 0.5)))
    >>> write_report(ww.analyse(data), "report.html", followups=[ww.spectral(data)])
    """
    write_text(path, render(analysis, title, followups=followups))
