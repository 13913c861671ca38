include: "tende_common.smk"


rule read_santa_fe:
    input:
        santa_fe_file,
    output:
        recording=f"{TENDE}/{RECORDING}",
    log:
        f"{TENDE}/logs/read_santa_fe/{{digest}}.log",
    # First, so that a wrong file shows at once; and here, as a cluster's nodes may be offline.
    priority: 1_000_000
    localrule: True
    conda:
        ENVIRONMENT
    params:
        location=SANTA_FE_FILE,
        made_from=recording_digest,
    script:
        "../scripts/read_santa_fe.py"


rule draw_accuracy:
    input:
        lambda wildcards: [
            f"{TENDE}/cubes/{name}.nc" for name in accuracy.FIGURES[wildcards.name]
        ],
    output:
        pdf=f"{TENDE}/figures/{{name}}.pdf",
        png=report(
            f"{TENDE}/figures/{{name}}.png",
            caption="../report/caption.rst",
            category="TENDE",
            labels={"name": "{name}"},
        ),
    log:
        f"{TENDE}/logs/draw/{{name}}.log",
    wildcard_constraints:
        name="|".join(accuracy.FIGURES),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        caption=lambda wildcards: TENDE_CAPTIONS[wildcards.name],
        made_from=code_of("draw_accuracy"),
    script:
        "../scripts/draw_accuracy.py"


rule tabulate_accuracy:
    input:
        cubes_in("tende/"),
    output:
        csv=f"{TENDE}/accuracy.csv",
        markdown=f"{TENDE}/accuracy.md",
        latex=f"{TENDE}/accuracy.tex",
        html=report(
            f"{TENDE}/accuracy.html",
            caption="../report/caption.rst",
            category="TENDE",
            labels={"name": "accuracy"},
        ),
    log:
        f"{TENDE}/logs/tabulate.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        caption=TENDE_CAPTIONS["accuracy"],
        made_from=code_of("tabulate_accuracy"),
    script:
        "../scripts/tabulate_accuracy.py"


rule tende:
    input:
        figures=lambda wildcards: expand(
            rules.draw_accuracy.output, name=tende_figures()
        ),
        table=rules.tabulate_accuracy.output,
