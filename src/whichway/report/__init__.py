"""An analysis as one HTML page that needs no other file, no network and no script.

The terminal shares `wording`, so only `render` imports what needs Matplotlib.
"""

from pathlib import Path

from whichway.analysis import Analysis
from whichway.core.atomic import write_text

__all__ = ["render", "write_report"]


def render(analysis: Analysis, title: str = "") -> str:
    """The page. `title` names the data."""
    from whichway.core.pages import page
    from whichway.report.contents import contents

    return page("Which drives which?", "page.html", __name__, title=title, **contents(analysis))


def write_report(analysis: Analysis, path: str | Path, title: str = "") -> None:
    """Save the page to `path`, whole or not at all."""
    write_text(path, render(analysis, title))
