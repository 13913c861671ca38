# The design of the target `scorecard`, and the functions that its rules call.
from functools import cache

from whichway.studies.scorecard.design import design
from whichway.studies.scorecard.running import fingerprint
from whichway.studies.scorecard.wording import CAPTION as SCORECARD_CAPTION

SCORECARD = f"{RESULTS}/scorecard"
validate(config["scorecard"], "../schemas/scorecard.schema.yaml")


@cache
def scorecard_design():
    # On demand: another target must not fail on an index that only the scorecard cannot run.
    try:
        return design(config)
    except ConfigError as error:
        raise WorkflowError(f"Error in the config at {error}") from None


def scoring_code(wildcards):
    return fingerprint(scorecard_design().groups[wildcards.group], wildcards.method)


def scoring_priority(wildcards):
    # Plug-ins come last in the list. They may be slow, or stop the run; CTIR is the slowest of ours.
    return scorecard_design().methods.index(wildcards.method) + 8 * (
        wildcards.method == "ctir"
    )


def scored_indices(wildcards):
    made = scorecard_design()
    return expand(
        rules.score_index.output.estimates, group=made.groups, method=made.methods
    )
