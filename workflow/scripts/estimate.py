"""Apply one method to the cells of one shard."""

from whichway.studies.estimates import estimate, write_estimates
from whichway.studies.jobs import job

with job(snakemake):
    found = estimate(snakemake.params.shard, snakemake.wildcards.method, snakemake.input)
    write_estimates(found, snakemake.output.estimates)
