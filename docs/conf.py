"""The site: `sphinx-build -W docs site`. See contributing.md."""

import sys
from pathlib import Path

import whichway

sys.path.insert(0, str(Path(__file__).parent / "tools"))

project, release = "whichway", whichway.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "pages"]
source_suffix = {".md": "markdown"}

myst_heading_anchors = 4
# Dashes only: quotes in docstrings are Python's.
smartquotes_action = "D"

default_role = "py:obj"
autodoc_default_options = {"members": True, "member-order": "bysource"}
autodoc_typehints = "none"
napoleon_google_docstring = False
# With these, names that share an entry stay together.
napoleon_custom_sections = [("Attributes", "params_style")]
napoleon_use_param = napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_show_copyright = False
html_copy_source = False
html_static_path = ["tools/site.css"]
html_css_files = ["site.css"]
