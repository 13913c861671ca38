from whichway.studies.calibration.scenarios import SCENARIOS
from whichway.indices import INDICES

CALIBRATED = config.get("calibration_methods", [])
if unknown := [name for name in CALIBRATED if name not in INDICES]:
    raise WorkflowError(f"calibration_methods: {unknown[0]!r} is not a built-in index")


rule calibrate:
    output:
        claims=f"{RESULTS}/calibration/{{scenario}}.csv",
    log:
        f"{RESULTS}/logs/calibrate/{{scenario}}.log",
    wildcard_constraints:
        scenario="|".join(SCENARIOS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF + config["calibration_runs"] // 10),
    params:
        runs=config["calibration_runs"],
        methods=CALIBRATED,
        code=code_of("studies.calibration"),
    script:
        "../scripts/calibrate.py"


rule calibration:
    input:
        claims=expand(rules.calibrate.output.claims, scenario=SCENARIOS),
    output:
        [f"{RESULTS}/calibration.{suffix}" for suffix in ("csv", "md", "tex")],
    log:
        f"{RESULTS}/logs/calibration.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        code=code_of("studies.calibration"),
    script:
        "../scripts/calibration.py"
