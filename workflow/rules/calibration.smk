from whichway.calibration.scenarios import SCENARIOS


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
        code=code_of("calibration"),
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
        code=code_of("calibration"),
    script:
        "../scripts/calibration.py"
