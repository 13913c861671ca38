"""Gather what an independent checker needs."""

from pathlib import Path

from whichway.cubes import open_cubes
from whichway.studies.jobs import job
from whichway.studies.paper.codecheck import write_bundle

with job(snakemake):
    write_bundle(
        snakemake.output.bundle,
        snakemake.input.manifest,
        snakemake.input.verification,
        open_cubes(snakemake.input.cubes),
        logs=Path(snakemake.log[0]).parent,
    )
