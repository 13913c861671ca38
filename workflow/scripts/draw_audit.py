"""Draw one experiment with the published and the corrected settings."""

from whichway.cubes import open_cube
from whichway.studies.jobs import job
from whichway.studies.paper.audit.figures import write_side_by_side

with job(snakemake):
    published, corrected = map(open_cube, (snakemake.input.published, snakemake.input.corrected))
    write_side_by_side(published, corrected, snakemake.output)
