"""Write each run's claims, and the tables of error rates."""

import pandas as pd

from whichway.cubes import open_cube
from whichway.studies.calibration.study import claims, error_rates
from whichway.studies.calibration.tail import tail_rates
from whichway.studies.jobs import job
from whichway.studies.tables import save, write_csv

with job(snakemake):
    found = [claims(open_cube(path)) for path in snakemake.input.scenarios]
    for runs, path in zip(found, snakemake.output.claims, strict=True):
        write_csv(path, runs)
    save(error_rates(pd.concat(found)), snakemake.output.tables)
    save(tail_rates(open_cube(snakemake.input.tail)), snakemake.output.tail)
