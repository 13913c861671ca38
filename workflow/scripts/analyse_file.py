"""Read and analyse one recording."""

from whichway.studies.batch.job import analysed
from whichway.studies.estimates import write_estimates
from whichway.studies.jobs import job

with job(snakemake):
    found = analysed(snakemake.params.file["path"], snakemake.params.options)
    write_estimates(found, snakemake.output.analysed)
