"""Write one table from the cubes that it needs."""

from whichway.cubes import open_cube
from whichway.studies.jobs import job
from whichway.studies.paper.tables import TABLES
from whichway.studies.tables import save

with job(snakemake):
    cubes = {experiment: open_cube(path) for experiment, path in snakemake.input.items()}
    save(TABLES[snakemake.wildcards.name](cubes), snakemake.output)
