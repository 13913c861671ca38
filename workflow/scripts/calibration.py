"""Write the table of error rates."""

import pandas as pd

from whichway.studies.calibration.study import error_rates
from whichway.studies.jobs import job
from whichway.studies.tables import save

with job(snakemake.log[0], snakemake.threads):
    save(error_rates(pd.concat(map(pd.read_csv, snakemake.input.claims))), snakemake.output)
