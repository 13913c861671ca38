rule estimate:
    input:
        series=series_to_estimate,
    output:
        estimates=f"{RESULTS}/{ESTIMATES}",
    log:
        f"{RESULTS}/logs/estimate/{{experiment}}.{{shard}}.{{method}}.{{digest}}.{{batch}}.log",
    priority: estimate_priority
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=per_attempt(1000),
        runtime=shard_minutes(30),
    params:
        shard=shard_of,
    script:
        "../scripts/estimate.py"


rule assemble:
    input:
        estimates=estimates_to_assemble,
    output:
        cube=CUBE,
    log:
        f"{RESULTS}/logs/assemble/{{experiment}}.log",
    # Ahead of any waiting estimation, so that the figures can follow at once.
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        study=config["study"],
        experiment=lambda wildcards: EXPERIMENTS[wildcards.experiment],
        code=code_of("studies.paper.cubes"),
        version=whichway.__version__,
    script:
        "../scripts/assemble.py"
