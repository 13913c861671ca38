import importlib
from types import SimpleNamespace

import pytest
import typer

# The package gives this name to the command.
reproduce = importlib.import_module("whichway.cli.reproduce")


def test_windows_gets_snakemakes_exit_status(tmp_path, monkeypatch):
    windows = SimpleNamespace(platform="win32", executable=reproduce.sys.executable)
    monkeypatch.setattr(reproduce, "sys", windows)
    monkeypatch.setattr(reproduce.os, "execv", lambda *arguments: None)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(typer.Exit) as ended:
        reproduce.reproduce(["--no-such-option"])
    assert ended.value.exit_code == 2
