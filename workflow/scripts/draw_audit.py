"""Draw one experiment with the published and the corrected settings."""

from whichway.audit import write_side_by_side
from whichway.cubes import open_cube
from whichway.study.jobs import job

with job(snakemake.log[0], snakemake.threads):
    published, corrected = map(open_cube, (snakemake.input.published, snakemake.input.corrected))
    write_side_by_side(published, corrected, snakemake.output)
