from copy import deepcopy

from snakemake.common.configfile import load_configfile
from snakemake.exceptions import WorkflowError
from snakemake.utils import update_config, validate

import whichway
from whichway.studies.paper.config import ConfigError, experiments
from whichway.studies.digests import code_digest
from whichway.studies.paper.plan import ESTIMATES, SERIES, Plan


def shipped_config(name):
    path = workflow.current_basedir.join(f"../../config/{name}.yaml")
    return load_configfile(workflow.sourcecache.open(path))


def over_defaults(changes):
    merged = deepcopy(DEFAULTS)
    update_config(merged, changes)
    return merged


DEFAULTS = shipped_config("config")
CORRECTIONS = shipped_config("corrected")
# A module that is given a config skips `configfile:`, and would have to be given every key.
config.update(over_defaults(config))
validate(config, "../schemas/config.schema.yaml")
try:
    EXPERIMENTS = experiments(config)
except ConfigError as error:
    raise WorkflowError(f"Error in the config at {error}") from None

RESULTS = f"results/{config['study']}"
CUBE = f"{RESULTS}/cubes/{{experiment}}.nc"
CUBES = {name: CUBE.format(experiment=name) for name in EXPERIMENTS}
PLAN = Plan(EXPERIMENTS.values(), RESULTS)
# Recorded with each result. A named environment would not do: Snakemake calls conda to export it.
ENVIRONMENT = "../../environment.yml"
# Minutes, for a job whose work does not grow with the shard. docs/cluster.md has the measurements.
BRIEF = 5


wildcard_constraints:
    experiment="|".join(EXPERIMENTS),
    method=r"\w+",
    shard=r"\d+",
    digest="[0-9a-f]+",
    batch=r"\d+",


def per_attempt(amount):
    return lambda wildcards, attempt: amount * attempt


def shard_minutes(microseconds_per_point):
    def minutes(wildcards, attempt):
        work = shard_of(wildcards).points * microseconds_per_point / 60e6
        return attempt * (BRIEF + round(work))

    return minutes


def code_of(name):
    # Hashed only if the rule is needed.
    return lambda wildcards: code_digest(name)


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


def estimates_to_assemble(wildcards):
    experiment = EXPERIMENTS[wildcards.experiment]
    return [
        path
        for method in experiment.methods
        for path in PLAN.estimates(experiment, method)
    ]


def cubes_named_in(sources):
    return lambda wildcards: {name: CUBES[name] for name in sources[wildcards.name]}
