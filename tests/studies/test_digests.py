import numpy as np
import pytest

from whichway.studies.digests import SourceChanged, code_digest

SOURCES = {
    "__init__.py": "from toy import apart",
    "apart.py": "",
    "indices/__init__.py": "from toy.indices import one, two",
    "indices/one.py": "from toy import __version__, shared\nfrom ._helper import name",
    "indices/two.py": "def late():\n    from toy.indices.one import one",
    "indices/_helper.py": "from ..kernels import LIMIT",
    "shared.py": "import numpy, toy.kernels.tree",
    "kernels/__init__.py": "LIMIT = 1",
    "kernels/tree.py": "from toy import shared",
    "kernels/unused.py": "",
    "kernels/templates/page.html": "",
}
BEHIND_ONE = {
    "indices/one.py",
    "indices/_helper.py",
    "shared.py",
    "kernels/__init__.py",
    "kernels/tree.py",
    "kernels/templates/page.html",
}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("toy.indices.one", BEHIND_ONE),
        ("indices/two.py", BEHIND_ONE | {"indices/two.py"}),
        (
            "kernels",
            {
                "kernels/__init__.py",
                "kernels/tree.py",
                "kernels/unused.py",
                "shared.py",
                "kernels/templates/page.html",
            },
        ),
    ],
)
def test_a_digest_follows_imports_and_nothing_else(tmp_path, name, expected):
    package = tmp_path / "toy"
    for file, source in SOURCES.items():
        (package / file).parent.mkdir(exist_ok=True)
        (package / file).write_text(source)
    noticed = set()
    for file, source in SOURCES.items():
        before = code_digest(name, package=package)
        (package / file).write_text(f"{source}\nedited = True")
        if code_digest(name, package=package) != before:
            noticed.add(file)
    assert noticed == expected


def test_a_digest_holds_the_versions_that_can_change_a_value():
    versions = code_digest("indices.te_ksg").versions
    assert versions["numpy"] == np.__version__
    assert {"numba", "llvmlite"} <= set(versions)
    assert not {"jax", "matplotlib", "pandas", "rich", "snakemake"} & set(versions)


def test_a_digest_notices_a_version_that_has_changed_since(monkeypatch):
    made_from = code_digest("indices.te_ksg")
    made_from.check()
    monkeypatch.setitem(made_from.versions, "llvmlite", "0.1")
    with pytest.raises(SourceChanged, match="llvmlite changed during the run"):
        made_from.check()


def test_an_unknown_module_is_refused():
    with pytest.raises(ValueError, match="no module 'figure'"):
        code_digest("figure")
