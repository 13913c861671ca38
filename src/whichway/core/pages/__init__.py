"""The one frame of every HTML page: it needs no other file, no network and no script."""

from typing import Any

import jinja2

from whichway import __version__


def page(heading: str, body: str, package: str = __name__, **values: Any) -> str:
    """Fill the template `body` from the `templates` of `package`, which may add a `style.css`."""
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(one) for one in (package, __name__)]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    frame = templates.get_template("frame.html")
    return frame.render(heading=heading, body=body, version=__version__, **values)
