# The sweeps of the target `tende`, and the functions that its rules call.
import os

from snakemake.logging import logger

from whichway.indices.tende import require_extra
from whichway.studies.accuracy import design as accuracy
from whichway.studies.accuracy.sweep import RECORDING
from whichway.studies.accuracy.wording import CAPTIONS as TENDE_CAPTIONS
from whichway.studies.digests import Digest
from whichway.studies.downloads import is_url

TENDE = f"{RESULTS}/tende"
SANTA_FE_FILE = config["tende"]["santa_fe"]


def accuracy_sweeps(config):
    sweeps = accuracy.sweeps(config)
    if any(method.trains for method in sweeps[0].methods.values()):
        try:
            require_extra()
        except ModuleNotFoundError as error:
            raise WorkflowError(str(error)) from None
    return sweeps


STUDIES["tende/"] = accuracy_sweeps


@cache
def tende_figures():
    cubes = cubes_of("tende/")
    if not SANTA_FE_FILE:
        logger.warning(
            "The Santa Fe figure is left out: "
            "set tende.santa_fe in the config to the path or URL of data set B."
        )
    return [name for name, needs in accuracy.FIGURES.items() if needs[0] in cubes]


def recording_digest(wildcards):
    # The checksum fixes every number, whatever code reads them and from wherever.
    return Digest(config["tende"]["santa_fe_sha256"], {}, {})


def santa_fe_file(wildcards):
    return [] if is_url(SANTA_FE_FILE) else os.path.expanduser(SANTA_FE_FILE)
