# Many recordings (docs/batch.md). A user's path is never an input, a wildcard or part of a
# command, where its braces, spaces or quotes would be obeyed: a job knows its file by a key.
if "batch" in config:
    validate(config["batch"], "../schemas/batch.schema.yaml")

BATCH = f"{RESULTS}/batch"
ANALYSED = f"{BATCH}/files/{{key}}.{{digest}}.npz"
FINDINGS = f"{BATCH}/findings.txt"


@cache
def recordings():
    # pandas is slow to import, and every job on a cluster reads this file.
    from whichway.studies.batch.design import Batch

    try:
        return Batch(config.get("batch"), code_of("analyse_file")(None))
    except ValueError as error:
        raise WorkflowError(f"Error in the config at batch: {error}") from None


def file_digest(wildcards):
    return recordings().digest(wildcards.key)


def analysed_files(wildcards):
    batch = recordings()
    return [ANALYSED.format(key=k, digest=batch.digest(k).hash) for k in batch.paths]


def by_size(least, for_each_megabyte):
    def amount(wildcards, attempt):
        size = recordings().megabytes(*filter(None, [wildcards.get("key")]))
        return attempt * round(least + for_each_megabyte * size)

    return amount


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
