include: "tende_common.smk"


rule read_santa_fe:
    input:
        santa_fe_file,
    output:
        recording=f"{TENDE}/santa_fe.npy",
    log:
        f"{TENDE}/logs/read_santa_fe.log",
    # First, so that a wrong file shows at once; and here, as a cluster's nodes may be offline.
    priority: 1_000_000
    localrule: True
    conda:
        ENVIRONMENT
    params:
        location=SANTA_FE_FILE,
        code=code_of("studies.accuracy.santa_fe"),
    script:
        "../scripts/read_santa_fe.py"


rule measure_accuracy:
    input:
        recording_for,
    output:
        estimates=f"{TENDE}/estimates/{{method}}/{{cases}}.csv",
    log:
        f"{TENDE}/logs/measure/{{method}}.{{cases}}.log",
    # The largest first, so that the short ones fill the cores at the end.
    priority: measuring_effort
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=per_attempt(3000),
        runtime=per_attempt(4 * BRIEF),
    params:
        cases=batch_of,
        options=lambda wildcards: TENDE_OPTIONS[wildcards.method],
        code=measuring_code,
    script:
        "../scripts/measure_accuracy.py"


rule assemble_accuracy:
    input:
        estimates=batches_to_assemble,
    output:
        cube=f"{TENDE}/cubes/{{sweep}}.nc",
    log:
        f"{TENDE}/logs/assemble/{{sweep}}.log",
    wildcard_constraints:
        sweep="|".join(SWEEPS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        study=config["study"],
        sweep=lambda wildcards: SWEEPS[wildcards.sweep],
        options=TENDE_OPTIONS,
        code=code_of("studies.accuracy.cubes"),
        version=whichway.__version__,
    script:
        "../scripts/assemble_accuracy.py"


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
        code=code_of("studies.accuracy.figures"),
    script:
        "../scripts/draw_accuracy.py"


rule tabulate_accuracy:
    input:
        list(SWEEP_CUBES.values()),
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
        code=code_of("studies.accuracy.table"),
    script:
        "../scripts/tabulate_accuracy.py"


rule tende:
    input:
        figures=lambda wildcards: expand(
            rules.draw_accuracy.output, name=tende_figures()
        ),
        table=rules.tabulate_accuracy.output,
