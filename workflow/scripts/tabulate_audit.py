"""Write the table of what the corrections change."""

from whichway.audit import changes
from whichway.cubes import open_cubes
from whichway.study.jobs import job
from whichway.tables.formats import save

with job(snakemake.log[0], snakemake.threads):
    published, corrected = map(open_cubes, (snakemake.input.published, snakemake.input.corrected))
    save(changes(published, corrected), snakemake.output)
