"""Gather one experiment's estimates into its cube."""

from whichway.cubes import assemble, write_cube
from whichway.study.estimates import read_estimates
from whichway.study.jobs import job

with job(snakemake.log[0], snakemake.threads):
    params = snakemake.params
    estimates = {name: list(map(read_estimates, files)) for name, files in params.methods.items()}
    write_cube(assemble(params.study, params.experiment, estimates), snakemake.output.cube)
