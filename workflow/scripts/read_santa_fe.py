"""Keep the stretch of Santa Fe B that the estimates use."""

import numpy as np

from whichway.core.atomic import replacing
from whichway.studies.accuracy.santa_fe import read_santa_fe
from whichway.studies.jobs import job

with job(snakemake):
    recording = read_santa_fe(snakemake.params.location, snakemake.wildcards.digest)
    with replacing(snakemake.output.recording) as partial, partial.open("wb") as file:
        np.save(file, recording)
