# The digest in each file's name stands for its code and settings; see whichway.studies.paper.plan.


rule simulate:
    output:
        series=temp(series_file("simulated")),
    log:
        f"{RESULTS}/logs/simulate/{{experiment}}.{{shard}}.{{digest}}.{{batch}}.log",
    priority: series_priority
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=shard_minutes(1),
        simulations=1,
    params:
        shard=shard_of,
    script:
        "../scripts/simulate.py"


rule perturb:
    input:
        series=series_file("simulated"),
    output:
        series=temp(series_file("perturbed")),
    log:
        f"{RESULTS}/logs/perturb/{{experiment}}.{{shard}}.{{digest}}.{{batch}}.log",
    priority: series_priority
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=shard_minutes(1),
    params:
        shard=shard_of,
    script:
        "../scripts/perturb.py"
