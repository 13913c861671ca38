"""The `whichway` command. See docs/reference/command-line.md.

Its commands import the library when they run, so that `--help` need not wait for pandas.
"""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from whichway import __version__
from whichway.cli.analyse import analyse
from whichway.cli.batch import batch
from whichway.cli.compare import compare
from whichway.cli.cross_map import cross_map
from whichway.cli.discrete import discrete
from whichway.cli.inspection import inspect
from whichway.cli.over_time import over_time
from whichway.cli.reproduce import PassingOn, reproduce
from whichway.cli.simulate import simulate
from whichway.cli.smap import smap
from whichway.cli.spectral import spectral

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(analyse)
app.command("analyze", hidden=True)(analyse)
app.command()(spectral)
app.command()(over_time)
app.command()(smap)
app.command()(cross_map)
app.command()(compare)
app.command(cls=PassingOn)(batch)
app.command()(discrete)
app.command()(inspect)
app.command(cls=PassingOn)(reproduce)
app.command()(simulate)


def _version(asked: bool) -> None:
    if asked:
        print(f"whichway {__version__}")
        raise typer.Exit


@app.callback()
def _whichway(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Which of two time series drives the other?"""


def main() -> None:
    """Run the command line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Imports and compilation make so many lasting objects that the collector's default pace is
    # costly, and so is its last sweep as the interpreter exits.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app(prog_name="whichway")
