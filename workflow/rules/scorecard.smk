include: "scorecard_common.smk"


rule score_index:
    output:
        estimates=directory(f"{SCORECARD}/estimates/{{group}}/{{method}}"),
    log:
        f"{SCORECARD}/logs/score_index/{{group}}.{{method}}.log",
    priority: scoring_priority
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(4 * BRIEF),
    params:
        # Whole: Snakemake would compare a dictionary by its text, and rerun at any difference.
        design=lambda wildcards: scorecard_design(),
        code=scoring_code,
    script:
        "../scripts/score_index.py"


rule tabulate_scorecard:
    input:
        estimates=scored_indices,
    output:
        cubes=directory(f"{SCORECARD}/cubes"),
        scores=f"{SCORECARD}/scores.csv",
        tables=[f"{RESULTS}/tables/scorecard.{end}" for end in ("csv", "md", "tex")],
    log:
        f"{SCORECARD}/logs/tabulate.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        study=config["study"],
        design=lambda wildcards: scorecard_design(),
        settings=lambda wildcards: repr(config["scorecard"]),
        code=code_of("studies.scorecard"),
    script:
        "../scripts/tabulate_scorecard.py"


rule draw_scorecard:
    input:
        scores=rules.tabulate_scorecard.output.scores,
    output:
        pdf=f"{RESULTS}/figures/scorecard.pdf",
        png=f"{RESULTS}/figures/scorecard.png",
        page=report(
            f"{RESULTS}/scorecard.html",
            caption="../report/caption.rst",
            category="Scorecard",
            labels={"name": "scorecard"},
        ),
    log:
        f"{SCORECARD}/logs/draw.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        study=config["study"],
        caption=SCORECARD_CAPTION,
        code=code_of("studies.scorecard"),
    script:
        "../scripts/draw_scorecard.py"


rule scorecard:
    input:
        rules.tabulate_scorecard.output,
        rules.draw_scorecard.output,
