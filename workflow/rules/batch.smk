include: "batch_common.smk"


rule analyse_file:
    output:
        analysed=ANALYSED,
    log:
        f"{BATCH}/logs/analyse_file/{{key}}.{{digest}}.log",
    wildcard_constraints:
        key="[0-9a-f]+",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=by_size(1000, 100),
        runtime=by_size(2 * BRIEF, 10),
    params:
        file=lambda wildcards: {"path": recordings().paths[wildcards.key]},
        options=lambda wildcards: recordings().options,
        made_from=file_digest,
    script:
        "../scripts/analyse_file.py"


rule batch:
    input:
        analysed=analysed_files,
    output:
        cube=f"{BATCH}/cube.nc",
        comparison=f"{BATCH}/comparison.csv",
        recordings=f"{BATCH}/recordings.csv",
        report=f"{BATCH}/report.html",
        findings=FINDINGS,
    log:
        f"{BATCH}/logs/batch.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=by_size(1500, 20),
        runtime=by_size(2 * BRIEF, 0.5),
    params:
        study=config["study"],
        design=lambda wildcards: {
            "files": [list(one) for one in recordings().entries],
            "paired": recordings().paired,
            "options": recordings().options,
        },
        made_from=code_of("batch"),
    script:
        "../scripts/batch.py"
