# The digest in each file's name stands for its code and settings; see whichway.studies.plan.


rule simulate:
    output:
        series=temp(series_file("simulated")),
    log:
        f"{RESULTS}/{{folder}}logs/simulate/{{group}}.{{shard}}.{{digest}}.{{batch}}.log",
    priority: shard_priority
    conda:
        ENVIRONMENT
    resources:
        mem_mb=shard_megabytes,
        runtime=shard_minutes,
        simulations=1,
    params:
        shard=shard_of,
        made_from=shard_digest,
    script:
        "../scripts/simulate.py"


rule perturb:
    input:
        series=series_file("simulated"),
    output:
        series=temp(series_file("perturbed")),
    log:
        f"{RESULTS}/{{folder}}logs/perturb/{{group}}.{{shard}}.{{digest}}.{{batch}}.log",
    priority: shard_priority
    conda:
        ENVIRONMENT
    resources:
        mem_mb=shard_megabytes,
        runtime=shard_minutes,
    params:
        shard=shard_of,
        made_from=shard_digest,
    script:
        "../scripts/perturb.py"
