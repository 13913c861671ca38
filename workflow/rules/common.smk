from snakemake.exceptions import WorkflowError
from snakemake.utils import validate

import whichway
from whichway.study.config import ConfigError, experiments
from whichway.study.digests import code_digest
from whichway.study.plan import ESTIMATES, SERIES, Plan

validate(config, "../schemas/config.schema.yaml")
try:
    EXPERIMENTS = experiments(config)
except ConfigError as error:
    raise WorkflowError(f"Error in the config at {error}") from None

RESULTS = f"results/{config['study']}"
CUBE = f"{RESULTS}/cubes/{{experiment}}.nc"
CUBES = {name: CUBE.format(experiment=name) for name in EXPERIMENTS}
PLAN = Plan(EXPERIMENTS.values(), RESULTS)


wildcard_constraints:
    experiment="|".join(EXPERIMENTS),
    method=r"\w+",
    shard=r"\d+",
    digest="[0-9a-f]+",
    batch=r"\d+",


onstart:
    PLAN.remove_abandoned_series()


def series_file(stage):
    return f"{RESULTS}/{SERIES}".replace("{stage}", stage)


def shard_of(wildcards):
    return PLAN.shard(wildcards.experiment, int(wildcards.shard))


def series_priority(wildcards):
    return PLAN.priority(shard_of(wildcards))


def estimate_priority(wildcards):
    return PLAN.priority(shard_of(wildcards), wildcards.method)


def series_to_estimate(wildcards):
    return PLAN.series(shard_of(wildcards), wildcards.batch)


def estimates_by_method(wildcards):
    experiment = EXPERIMENTS[wildcards.experiment]
    return {method: PLAN.estimates(experiment, method) for method in experiment.methods}


def estimates_to_assemble(wildcards):
    return [path for paths in estimates_by_method(wildcards).values() for path in paths]
