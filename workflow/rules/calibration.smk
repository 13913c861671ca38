from whichway.calibration.scenarios import SCENARIOS


rule calibrate:
    output:
        claims=f"{RESULTS}/calibration/{{scenario}}.csv",
    log:
        f"{RESULTS}/logs/calibrate/{{scenario}}.log",
    wildcard_constraints:
        scenario="|".join(SCENARIOS),
    params:
        runs=config["calibration_runs"],
        code=lambda wildcards: code_digest("calibration"),
    script:
        "../scripts/calibrate.py"


rule calibration:
    input:
        claims=expand(rules.calibrate.output.claims, scenario=SCENARIOS),
    output:
        [f"{RESULTS}/calibration.{suffix}" for suffix in ("csv", "md", "tex")],
    log:
        f"{RESULTS}/logs/calibration.log",
    script:
        "../scripts/calibration.py"
