# The plan of the target `tende`, and the functions that its rules call.
import os
from functools import cache

from snakemake.logging import logger

from whichway.studies.accuracy import plan as accuracy
from whichway.studies.accuracy.cases import SANTA_FE
from whichway.studies.accuracy.methods import METHODS as TENDE_METHODS
from whichway.studies.accuracy.wording import CAPTIONS as TENDE_CAPTIONS
from whichway.indices.tende import require_extra

TENDE = f"{RESULTS}/tende"
SWEEPS = accuracy.sweeps(config["tende"])
SWEEP_CUBES = {name: f"{TENDE}/cubes/{name}.nc" for name in SWEEPS}
TENDE_OPTIONS = {
    method: config["tende"]["options"] if method == "tende" else {}
    for method in config["tende"]["methods"]
}
TENDE_BATCHES = {
    method: accuracy.batches(SWEEPS.values(), method) for method in TENDE_OPTIONS
}
SANTA_FE_FILE = config["tende"]["santa_fe"]


def require_jax():
    if "tende" in TENDE_OPTIONS:
        try:
            require_extra()
        except ModuleNotFoundError as error:
            raise WorkflowError(str(error)) from None


@cache
def tende_figures():
    require_jax()
    if SANTA_FE not in SWEEPS:
        logger.warning(
            "The Santa Fe figure is left out: "
            "set tende.santa_fe in the config to the path or URL of data set B."
        )
    return [name for name, needs in accuracy.FIGURES.items() if needs[0] in SWEEPS]


def santa_fe_file(wildcards):
    return [] if "://" in SANTA_FE_FILE else os.path.expanduser(SANTA_FE_FILE)


def batch_of(wildcards):
    return TENDE_BATCHES[wildcards.method][wildcards.cases]


def recording_for(wildcards):
    return rules.read_santa_fe.output if wildcards.cases.startswith(SANTA_FE) else []


def measuring_code(wildcards):
    index = TENDE_METHODS[wildcards.method].index_name
    return code_digest("studies.accuracy.measure", f"indices.{index}")


def measuring_effort(wildcards):
    return accuracy.effort(batch_of(wildcards))


def batches_to_assemble(wildcards):
    require_jax()
    return [
        rules.measure_accuracy.output.estimates.format(method=method, cases=name)
        for method, dealt in TENDE_BATCHES.items()
        for name in accuracy.holding(dealt, SWEEPS[wildcards.sweep])
    ]
