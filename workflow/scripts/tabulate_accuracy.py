"""Write the table of the target `tende`."""

from whichway.accuracy.table import accuracy_table
from whichway.cubes import open_cubes
from whichway.study.jobs import job
from whichway.tables.formats import save

with job(snakemake.log[0], snakemake.threads):
    save(accuracy_table(open_cubes(snakemake.input)), snakemake.output)
