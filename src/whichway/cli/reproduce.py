"""`whichway reproduce`."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from whichway.cli.options import configfile_option, option
from whichway.cli.terminal import plain_errors

_PACKAGE = Path(__file__).parents[1]

Cores = Annotated[str | None, option("Machine", "How many to use. Default: all.", metavar="N")]
Slurm = Annotated[bool, option("Machine", "Submit the jobs to a SLURM cluster.", "--slurm")]


class PassingOn(TyperCommand):
    """Leaves unknown options to Snakemake, and reads `--configfile A B` as Snakemake does."""

    ignore_unknown_options = True

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelled: list[str] = []
        for word in args:
            if spelled[-2:-1] == ["--configfile"] and word.endswith((".yaml", ".yml")):
                spelled += ["--configfile"] * (not word.startswith("-"))
            spelled.append("--configfile" if word == "--configfiles" else word)
        return super().parse_args(ctx, spelled)


def reproduce(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TARGETS] [SNAKEMAKE OPTIONS]",
            help="all (the default), cubes, scorecard, audit, calibration, "
            "followup_calibration, networks, codecheck, tende, or files under results/. Options "
            "such as --dry-run, --config and --report follow them.",
            show_default=False,
        ),
    ] = None,
    quick: Annotated[
        bool, option("Study", "A few of the paper's cells, with every output.", "--quick")
    ] = False,
    configfile: Annotated[
        list[Path] | None, configfile_option("Study", "Merged, in order, over the study.")
    ] = None,
    cores: Cores = None,
    slurm: Slurm = False,
) -> None:
    """Run the paper's experiments, with any plug-ins, and write ./results."""
    files = [shipped("config/quick.yaml")] * quick + (configfile or [])
    run_workflow(files, arguments or [], cores, slurm)


def shipped(name: str) -> Path:
    """A wheel carries the workflow within the package; an editable install finds the checkout's."""
    return (_PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]) / name


def run_workflow(files: list[Path], arguments: list[str], cores: str | None, slurm: bool) -> None:
    """Become Snakemake, with these config files and further arguments."""
    snakefile, profiles = shipped("workflow/Snakefile"), shipped("workflow/profiles")
    with plain_errors():
        for file in (snakefile, *files):
            file.open().close()
    # -P: a file of the user's must not shadow a module that Snakemake imports.
    command = [sys.executable, "-P", "-m", "snakemake"]
    command += ["--configfile", *map(str, files)] if files else []
    command += ["--profile", str(profiles / "slurm")] if slurm else []
    command += ["--cores", cores or "all"] if cores or not slurm else []
    command += ["--workflow-profile", str(profiles / "default"), "--snakefile", str(snakefile)]
    command += arguments
    if sys.platform == "win32":
        # There, execv starts a new process and ends this one with status 0.
        raise typer.Exit(subprocess.call(command))
    # Snakemake takes over this process, and with it the signals and the exit status.
    os.execv(sys.executable, command)
