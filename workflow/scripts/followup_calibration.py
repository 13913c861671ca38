"""Write the table of the error rates of `over_time` and `compare`."""

from whichway.cubes import open_cube
from whichway.studies.calibration.followups.design import error_rates
from whichway.studies.jobs import job
from whichway.studies.tables import save

with job(snakemake):
    save(error_rates(map(open_cube, snakemake.input)), snakemake.output.tables)
