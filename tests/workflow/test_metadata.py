"""Files that repeat what pyproject.toml says stay in step with it."""

import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def load(name):
    return yaml.safe_load((ROOT / name).read_text())


def test_the_conda_environment_has_every_dependency():
    *conda, pip = load("environment.yml")["dependencies"]
    listed = {entry.replace("matplotlib-base", "matplotlib") for entry in [*conda, *pip["pip"]]}
    assert {*PROJECT["dependencies"], f"python{PROJECT['requires-python']}"} - listed == set()


def test_the_citation_describes_this_release():
    citation = load("CITATION.cff")
    assert citation["version"] == PROJECT["version"]
    assert citation["license"] == PROJECT["license"]
    assert citation["references"][0]["title"] == load("codecheck.yml")["paper"]["title"]
