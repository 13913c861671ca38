from copy import deepcopy
from functools import cache

from snakemake.common.configfile import load_configfile
from snakemake.exceptions import WorkflowError
from snakemake.utils import update_config, validate

import whichway
from whichway.studies.experiments.settings import ConfigError
from whichway.studies.paper.config import experiments
from whichway.studies.digests import script_digest
from whichway.studies.overrides import retype
from whichway.studies.plan import ESTIMATES, SERIES, Plan


def shipped_config(name):
    path = workflow.current_basedir.join(f"../../config/{name}.yaml")
    return load_configfile(workflow.sourcecache.open(path))


def over_defaults(changes):
    merged = deepcopy(DEFAULTS)
    update_config(merged, changes)
    return merged


DEFAULTS = shipped_config("config")
CORRECTIONS = shipped_config("corrected")
retype(config, workflow.config_settings.config)
# A module that is given a config skips `configfile:`, and would have to be given every key.
config.update(over_defaults(config))
validate(config, "../schemas/config.schema.yaml")

RESULTS = f"results/{config['study']}"
CUBE = f"{RESULTS}/{{folder}}cubes/{{experiment}}.nc"
# For each folder under RESULTS, the function from the config to its sweeps. Each target adds its own.
STUDIES = {"": lambda config: experiments(config).values()}


def script_text(name, rules=workflow.current_basedir):
    # Snakemake runs the copy that this puts in its cache, whatever becomes of the original.
    with workflow.sourcecache.open(rules.join(f"../scripts/{name}.py")) as script:
        return script.read()


@cache
def plan(folder):
    # On demand: one target must not fail on, or wait for, the design of another.
    try:
        scripts = "".join(map(script_text, ["simulate", "perturb", "estimate"]))
        return Plan(STUDIES[folder](config), f"{RESULTS}/{folder}", scripts)
    except ConfigError as error:
        raise WorkflowError(f"Error in the config at {error}") from None


def cubes_of(folder):
    return {
        name: CUBE.format(folder=folder, experiment=name)
        for name in plan(folder).sweeps
    }


def cubes_in(folder):
    return lambda wildcards: list(cubes_of(folder).values())


CUBES = cubes_of("")
# Recorded with each result. A named environment would not do: Snakemake calls conda to export it.
ENVIRONMENT = "../../environment.yml"
# Minutes, for a job whose work does not grow with the shard. docs/guides/cluster.md has the measurements.
BRIEF = 5


wildcard_constraints:
    folder=r"(\w+/)?",
    experiment=r"\w+",
    group=r"\w+",
    method=r"\w+",
    shard=r"\d+",
    digest="[0-9a-f]+",
    batch=r"\d+",


def per_attempt(amount):
    return lambda wildcards, attempt: amount * attempt


def code_of(script):
    # Hashed once, and only if the rule is needed.
    hashed = cache(lambda: script_digest(script_text(script).encode()))
    return lambda wildcards: hashed()


def series_file(stage):
    return f"{RESULTS}/{{folder}}{SERIES}".replace("{stage}", stage)


def sweep_of(wildcards):
    return plan(wildcards.folder).sweeps[wildcards.experiment]


def job_of(wildcards):
    """A shard, and the method that is applied to it unless it is being simulated."""
    method = wildcards.get("method", "")
    shard = plan(wildcards.folder).shard(wildcards.group, int(wildcards.shard), method)
    return shard, method


def shard_of(wildcards):
    return job_of(wildcards)[0]


def shard_digest(wildcards):
    return plan(wildcards.folder).digest(*job_of(wildcards))


def shard_priority(wildcards):
    return plan(wildcards.folder).priority(*job_of(wildcards))


def shard_megabytes(wildcards, attempt):
    return attempt * shard_of(wildcards).sweep.megabytes


def shard_minutes(wildcards, attempt):
    shard, method = job_of(wildcards)
    return attempt * (BRIEF + round(shard.sweep.seconds(shard, method) / 60))


def files_to_estimate(wildcards):
    return plan(wildcards.folder).inputs(shard_of(wildcards), wildcards.batch)


def estimates_to_assemble(wildcards):
    return plan(wildcards.folder).estimates(sweep_of(wildcards))


def cube_digest(wildcards):
    return plan(wildcards.folder).cube_digest(sweep_of(wildcards))


def cubes_named_in(sources):
    # Inputs cannot take the experiments' names: Snakemake reserves some, such as `copy` and `index`.
    return lambda wildcards: [CUBES[name] for name in sources[wildcards.name]]
