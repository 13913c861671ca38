"""`whichway batch`."""

from pathlib import Path
from typing import Annotated

import typer

from whichway.cli.options import configfile_option
from whichway.cli.reproduce import Cores, Slurm, run_workflow, shipped
from whichway.cli.terminal import plain_errors

_CONFIGS = (".yaml", ".yml", ".json")


def batch(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CONFIG [SNAKEMAKE OPTIONS]",
            help="A YAML file that lists the files of each group under batch: groups:. Options "
            "such as --dry-run and --config follow it.",
            show_default=False,
        ),
    ] = None,
    configfile: Annotated[
        list[Path] | None, configfile_option("Study", "Merged, in order, over CONFIG.")
    ] = None,
    cores: Cores = None,
    slurm: Slurm = False,
) -> None:
    """Analyse many recordings, each as a job; compare their groups, and write ./results."""
    arguments, files = list(arguments or []), []
    while arguments and not arguments[0].startswith("-"):
        files.append(Path(arguments.pop(0)))
    files += configfile or []
    with plain_errors():
        if not files and not {"--config", "-C"} & set(arguments):
            raise ValueError(
                "give a config, such as: batch: {groups: {a: 'a/*.csv', b: 'b/*.csv'}}"
            )
        if wrong := [file for file in files if file.suffix.lower() not in _CONFIGS]:
            raise ValueError(
                f"{wrong[0]} is not a YAML config. To name the data's files, use whichway compare"
            )
    run_workflow([shipped("config/batch.yaml"), *files], ["batch", *arguments], cores, slurm)
