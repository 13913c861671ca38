"""Gather one sweep's estimates into its cube."""

from whichway.cubes import write_cube
from whichway.studies.assembly import assemble
from whichway.studies.estimates import read_estimates
from whichway.studies.jobs import job

with job(snakemake):
    params, estimates = snakemake.params, map(read_estimates, snakemake.input.estimates)
    write_cube(assemble(params.study, params.sweep, estimates), snakemake.output.cube)
