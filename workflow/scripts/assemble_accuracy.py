"""Gather one sweep's estimates into its cube."""

import pandas as pd

from whichway.cubes import write_cube
from whichway.studies.accuracy.cubes import assemble
from whichway.studies.jobs import job

with job(snakemake.log[0], snakemake.threads):
    estimates, params = pd.concat(map(pd.read_csv, snakemake.input.estimates)), snakemake.params
    cube = assemble(params.study, params.sweep, estimates, params.options)
    write_cube(cube, snakemake.output.cube)
