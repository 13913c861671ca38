"""Files that repeat what pyproject.toml says stay in step with it."""

import re
import tomllib
from pathlib import Path

import yaml
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[2]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())
PROJECT = SETTINGS["project"]
PYTHONS = SETTINGS["tool"]["uv"]["dependency-groups"]["dev"]["requires-python"]


def load(name):
    return yaml.safe_load((ROOT / name).read_text())


def test_the_conda_environment_has_every_dependency():
    *conda, pip = load("environment.yml")["dependencies"]
    listed = {entry.replace("matplotlib-base", "matplotlib") for entry in [*conda, *pip["pip"]]}
    assert PYTHONS.startswith(PROJECT["requires-python"])
    assert {*PROJECT["dependencies"], f"python{PYTHONS}"} - listed == set()


def test_uv_and_conda_choose_no_python_that_would_need_a_compiler():
    locked = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    (wheels,) = (str(one["wheels"]) for one in locked if one["name"] == "immutables")
    assert all(f"-cp3{n}-" in wheels for n in range(30) if f"3.{n}" in SpecifierSet(PYTHONS))


def test_the_roots_profiles_are_the_workflows_and_no_link():
    def files(folder):
        return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.yaml")}

    assert not (ROOT / "profiles").is_symlink()
    assert files(ROOT / "profiles") == files(ROOT / "workflow/profiles")


def test_each_rule_is_known_by_the_script_that_it_runs():
    rules = "".join(file.read_text() for file in ROOT.glob("workflow/rules/*.smk"))
    pairs = re.findall(r'(.*)\n +script:\n +"../scripts/(\w+).py"', rules)
    assert len(pairs) == len(list(ROOT.glob("workflow/scripts/*.py")))
    for cause, script in pairs:
        assert re.fullmatch(rf' +made_from=(code_of\("{script}"\)|\w+_digest),', cause)
        assert "with job(snakemake):" in (ROOT / f"workflow/scripts/{script}.py").read_text()


def test_the_citation_describes_this_release():
    citation = load("CITATION.cff")
    assert citation["version"] == PROJECT["version"]
    assert citation["license"] == PROJECT["license"]
    assert citation["references"][0]["title"] == load("codecheck.yml")["paper"]["title"]
