rule estimate:
    input:
        series=series_to_estimate,
    output:
        estimates=f"{RESULTS}/{ESTIMATES}",
    log:
        f"{RESULTS}/logs/estimate/{{experiment}}.{{shard}}.{{method}}.{{digest}}.{{batch}}.log",
    threads: 1
    priority: estimate_priority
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
    params:
        study=config["study"],
        experiment=lambda wildcards: EXPERIMENTS[wildcards.experiment],
        methods=estimates_by_method,
        code=code_digest("cubes"),
        version=whichway.__version__,
    script:
        "../scripts/assemble.py"
