"""Write the table of the target `tende`."""

from whichway.cubes import open_cubes
from whichway.studies.accuracy.table import accuracy_table
from whichway.studies.jobs import job
from whichway.studies.tables import save

with job(snakemake):
    save(accuracy_table(open_cubes(snakemake.input)), snakemake.output)
