# These two rules serve every sweep of every study in STUDIES.


rule estimate:
    input:
        files_to_estimate,
    output:
        estimates=f"{RESULTS}/{{folder}}{ESTIMATES}",
    log:
        f"{RESULTS}/{{folder}}logs/estimate/{{group}}.{{shard}}.{{method}}.{{digest}}.{{batch}}.log",
    priority: shard_priority
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=shard_megabytes,
        runtime=shard_minutes,
    params:
        shard=shard_of,
        made_from=shard_digest,
    script:
        "../scripts/estimate.py"


rule assemble:
    input:
        estimates=estimates_to_assemble,
    output:
        cube=CUBE,
    log:
        f"{RESULTS}/{{folder}}logs/assemble/{{experiment}}.log",
    # Ahead of any waiting estimation, so that the figures can follow at once.
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        study=config["study"],
        sweep=sweep_of,
        estimates=cube_digest,
        version=whichway.__version__,
        made_from=code_of("assemble"),
    script:
        "../scripts/assemble.py"
