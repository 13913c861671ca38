"""Draw one figure from the cubes that it needs."""

from whichway.cubes import open_cubes
from whichway.figures import write_figure
from whichway.studies.jobs import job

with job(snakemake):
    cubes = open_cubes(snakemake.input.cubes)
    write_figure(snakemake.wildcards.name, cubes, snakemake.output)
