"""Draw one figure of the target `tende`."""

from whichway.cubes import open_cubes
from whichway.studies.accuracy.figures import write_figure
from whichway.studies.jobs import job

with job(snakemake):
    write_figure(snakemake.wildcards.name, open_cubes(snakemake.input), snakemake.output)
