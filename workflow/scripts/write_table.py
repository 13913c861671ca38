"""Write one table from the cubes that it needs."""

from whichway.cubes import open_cubes
from whichway.studies.jobs import job
from whichway.studies.paper.tables import TABLES
from whichway.studies.tables import save

with job(snakemake):
    cubes = open_cubes(snakemake.input.cubes)
    save(TABLES[snakemake.wildcards.name](cubes), snakemake.output)
