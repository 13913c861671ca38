"""What the site's build does not check, and that its check of the examples can fail."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import whichway as ww

ROOT = Path(__file__).parents[2]


def test_every_page_that_the_code_names_exists():
    folders = ("src", "workflow", "config", "profiles", "benchmarks", ".ci")
    files = [file for name in folders for file in (ROOT / name).rglob("*") if file.is_file()]
    texts = (file.read_bytes() for file in files if "__pycache__" not in file.parts)
    named = {page.decode() for text in texts for page in re.findall(rb"docs/[\w/-]+\.md", text)}
    assert len(named) > 10
    assert [page for page in named if not (ROOT / page).exists()] == []


def test_our_calls_beside_those_of_other_tools_run():
    page = (ROOT / "docs/getting-started/other-tools.md").read_text(encoding="utf-8")
    x, y = ww.systems.linear(310, 0.5)
    frame = pd.DataFrame({"time": np.arange(len(x)), "x": x, "y": y})
    given = {"ww": ww, "x": x, "y": y, "frame": frame, "series": np.column_stack([x, y])}
    calls = re.findall(r"`(ww\.[^`]+)`", page)
    assert len(calls) > 10
    assert all(eval(call, given) is not None for call in calls)


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```sh\n# a.txt\n```\n```sh\ncat a.txt\n```\n\n```text\n# ...txt\n```\n", ""),
        ("```python\nn = 2\n```\n```python\nprint(n)\n```\n\n```text\n3\n```\n", "but prints\n2"),
        ("```python\nabsent\n```\n", "NameError"),
        ("```sh\ntrue\nexit 3  # a comment\n```\n", "`exit 3` failed"),
        ("```yaml\nruns: 1\n```\n", "needs a file's name"),
        ("<!-- not run: it fails -->\n```sh\nexit 3\n```\n", ""),
    ],
)
def test_a_wrong_example_is_caught(tmp_path, page, complaint):
    (tmp_path / "page.md").write_text(page)
    command = [sys.executable, ROOT / "docs/tools/examples.py", tmp_path / "page.md"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert bool(done.returncode) == bool(complaint), done.stderr
    assert complaint in done.stderr
