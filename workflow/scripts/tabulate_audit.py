"""Write the table of what the corrections change."""

from whichway.cubes import open_cubes
from whichway.studies.jobs import job
from whichway.studies.paper.audit.changes import changes
from whichway.studies.tables import save

with job(snakemake):
    published, corrected = map(open_cubes, (snakemake.input.published, snakemake.input.corrected))
    save(changes(published, corrected), snakemake.output)
