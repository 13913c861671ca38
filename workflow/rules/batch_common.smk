# Many recordings (docs/guides/batch.md). A user's path is never an input, a wildcard or part of a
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
