"""Draw one figure from the cubes that it needs."""

from whichway.cubes import open_cube
from whichway.figures import write_figure
from whichway.studies.jobs import job

with job(snakemake):
    cubes = {experiment: open_cube(path) for experiment, path in snakemake.input.items()}
    write_figure(snakemake.wildcards.name, cubes, snakemake.output)
