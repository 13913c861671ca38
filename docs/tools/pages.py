"""The Sphinx extension that completes each page and runs its examples."""

import os
import re
import subprocess
import sys
from pathlib import Path

import commands
import examples
from sphinx.application import Sphinx
from sphinx.util import logging

DOCS = Path(__file__).parents[1]
# These are read where they lie, so each has a page that stands in for it on the site.
OUTSIDE = {
    DOCS.parent / "README.md": DOCS / "index.md",
    DOCS.parent / "CHANGELOG.md": DOCS / "changelog.md",
    DOCS.parent / "config/README.md": DOCS / "reference/config.md",
    DOCS.parent / "results/README.md": DOCS / "reference/results.md",
}
_LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+(?=[^)\s]*\))")
_TOCTREES = re.compile(r"^```\{toctree\}.*", re.MULTILINE | re.DOTALL)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("run_examples", True, "env")
    app.connect("source-read", _complete)
    # Any page may rest on the library's code, whose changes Sphinx does not see.
    app.connect("env-get-outdated", lambda app, env, *_: env.found_docs)
    app.connect("autodoc-skip-member", _skip_bare_field)
    return {"parallel_read_safe": True}


def _skip_bare_field(app: Sphinx, what: str, name: str, member: object, *_: object) -> bool | None:
    return str(member.__doc__).startswith("Alias for field number") or None


def _complete(app: Sphinx, name: str, source: list[str]) -> None:
    page, text = DOCS / f"{name}.md", source[0]
    origin = {inside: outside for outside, inside in OUTSIDE.items()}.get(page, page)
    if origin != page:
        text = "\n".join([origin.read_text(encoding="utf-8"), *_TOCTREES.findall(text)])
    figures = Path(app.doctreedir, "figures", name)
    if app.config.run_examples and re.search(r"^```\w", text, re.MULTILINE):
        _run(origin, figures, name)

    def moved(link: re.Match) -> str:
        target = (origin.parent / link[0]).resolve()
        drawn = figures / target.name
        target = drawn if drawn.is_file() and target.exists() else OUTSIDE.get(target, target)
        return Path(os.path.relpath(target, page.parent)).as_posix()

    source[0] = _LINK.sub(moved, text)
    if name == "reference/command-line":
        source[0] += f"\n{commands.reference()}"


def _run(page: Path, figures: Path, name: str) -> None:
    figures.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-P", examples.__file__, page, "--figures", figures]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        logging.getLogger(__name__).warning("an example failed:\n%s", done.stderr, location=name)
