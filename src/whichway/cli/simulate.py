"""`whichway simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from whichway.cli.paths import check_output
from whichway.cli.terminal import plain_errors, printable
from whichway.core.atomic import replacing

# For each system: a coupling that shows the link well, and the link.
_SAMPLES = {
    "henon_uni": (0.3, "x drives y"),
    "linear": (0.5, "y drives x"),
    "ulam": (0.4, "x drives y"),
    "henon_bi": (0.1, "x and y drive each other"),
}
_LONGEST = 10**7


def simulate(
    system: Annotated[str, typer.Argument(help=f"One of {', '.join(_SAMPLES)}.")] = "henon_uni",
    out: Annotated[Path, typer.Option(help="The CSV file to write.")] = Path("sample.csv"),
    length: Annotated[int, typer.Option(help="The number of rows.")] = 1000,
    coupling: Annotated[
        float | None, typer.Option(help="The link's strength. Default: one that shows it well.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Fixes the series.")] = 0,
    force: Annotated[bool, typer.Option("--force", help="Overwrite an existing file.")] = False,
) -> None:
    """Write two series with a known link, to try `analyse` on."""
    from whichway.core import checks
    from whichway.systems import SYSTEMS

    with plain_errors():
        checks.choice("the system", system, _SAMPLES)
        checks.whole("--length", length, 1, _LONGEST)
        check_output("--out", out, (".csv",))
        if out.exists() and not force:
            raise ValueError(
                f"{out} exists; add --force to overwrite it, or name another with --out"
            )
        usual, link = _SAMPLES[system]
        strength = usual if coupling is None else coupling
        x, y = SYSTEMS[system](length, *[strength] * (1 + (system == "henon_bi")), seed=seed)
        with replacing(out) as partial, partial.open("w") as file:
            file.write("time,x,y\n")
            file.writelines(f"{t},{a},{b}\n" for t, (a, b) in enumerate(zip(x, y, strict=True)))
    truth = link if strength else "x and y are not coupled"
    print(printable(f"Wrote {length:,} rows of {system} to {out}, in which {truth}."))
