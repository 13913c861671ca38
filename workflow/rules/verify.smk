from glob import escape, glob

PUBLISHED = config.get("published")
VERIFICATION = [f"{RESULTS}/verification.{suffix}" for suffix in ("md", "json", "txt")]


rule compare_results:
    input:
        cubes=list(CUBES.values()),
        # Empty for a URL.
        published=sorted(glob(f"{escape(PUBLISHED)}/*.csv")) if PUBLISHED else [],
    output:
        markdown=report(
            f"{RESULTS}/verification.md",
            caption="../report/verification.rst",
            category="Verification",
            labels={"name": "verification"},
        ),
        json=f"{RESULTS}/verification.json",
    log:
        f"{RESULTS}/logs/compare_results.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        published=PUBLISHED,
        made_from=code_of("compare_results"),
    script:
        "../scripts/compare_results.py"


# A rule of its own, because Snakemake deletes the outputs of a job that fails: the report stays.
rule verify:
    input:
        markdown=rules.compare_results.output.markdown,
        json=rules.compare_results.output.json,
    output:
        verdict=f"{RESULTS}/verification.txt",
    log:
        f"{RESULTS}/logs/verify.log",
    # Last, so that a failure does not hold back a figure.
    priority: -1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        made_from=code_of("verify"),
    script:
        "../scripts/verify.py"
