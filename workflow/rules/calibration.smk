from whichway.studies.calibration.scenarios import SCENARIOS
from whichway.studies.calibration.design import TAIL, sweeps as calibration_sweeps
from whichway.studies.calibration.followups.design import sweeps as followup_sweeps

STUDIES["calibration/"] = calibration_sweeps
STUDIES["followups/"] = followup_sweeps


rule calibration:
    input:
        scenarios=[
            CUBE.format(folder="calibration/", experiment=one) for one in SCENARIOS
        ],
        tail=CUBE.format(folder="calibration/", experiment=TAIL),
    output:
        claims=[f"{RESULTS}/calibration/{name}.csv" for name in SCENARIOS],
        tables=[f"{RESULTS}/calibration.{suffix}" for suffix in ("csv", "md", "tex")],
        tail=[f"{RESULTS}/calibration_tail.{suffix}" for suffix in ("csv", "md", "tex")],
    log:
        f"{RESULTS}/logs/calibration.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        made_from=code_of("calibration"),
    script:
        "../scripts/calibration.py"


rule followup_calibration:
    input:
        cubes_in("followups/"),
    output:
        tables=[f"{RESULTS}/followups.{suffix}" for suffix in ("csv", "md", "tex")],
    log:
        f"{RESULTS}/logs/followup_calibration.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        made_from=code_of("followup_calibration"),
    script:
        "../scripts/followup_calibration.py"
