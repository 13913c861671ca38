"""Write each run's claims, and the table of error rates."""

import pandas as pd

from whichway.core.atomic import write_text
from whichway.cubes import open_cube
from whichway.studies.calibration.study import claims, error_rates
from whichway.studies.jobs import job
from whichway.studies.tables import save

with job(snakemake.log[0], snakemake.threads):
    found = [claims(open_cube(path)) for path in snakemake.input]
    for runs, path in zip(found, snakemake.output.claims, strict=True):
        write_text(path, runs.to_csv(index=False, lineterminator="\n"))
    save(error_rates(pd.concat(found)), snakemake.output.tables)
