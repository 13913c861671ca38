from whichway.studies.paper import catalogue

FIGURE_SOURCES = catalogue.sources("figure", CUBES)
TABLE_SOURCES = catalogue.sources("table", CUBES)
FIGURE = f"{RESULTS}/figures/{{name}}"
TABLE = f"{RESULTS}/tables/{{name}}"


rule draw_figure:
    input:
        cubes=cubes_named_in(FIGURE_SOURCES),
    output:
        pdf=f"{FIGURE}.pdf",
        png=report(
            f"{FIGURE}.png",
            caption="../report/caption.rst",
            category="Figures",
            labels={"name": "{name}"},
        ),
    log:
        f"{RESULTS}/logs/draw_figure/{{name}}.log",
    # Ahead of any waiting estimation, so that a figure appears as soon as its cubes do.
    priority: 1000
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1500),
        runtime=per_attempt(BRIEF),
    params:
        caption=lambda wildcards: catalogue.CAPTIONS[wildcards.name],
        made_from=code_of("draw_figure"),
    script:
        "../scripts/draw_figure.py"


rule write_table:
    input:
        cubes=cubes_named_in(TABLE_SOURCES),
    output:
        csv=f"{TABLE}.csv",
        markdown=f"{TABLE}.md",
        latex=f"{TABLE}.tex",
        html=report(
            f"{TABLE}.html",
            caption="../report/caption.rst",
            category="Tables",
            labels={"name": "{name}"},
        ),
    log:
        f"{RESULTS}/logs/write_table/{{name}}.log",
    priority: 1000
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        caption=lambda wildcards: catalogue.CAPTIONS[wildcards.name],
        made_from=code_of("write_table"),
    script:
        "../scripts/write_table.py"


FIGURES_AND_TABLES = [
    *expand(rules.draw_figure.output, name=FIGURE_SOURCES),
    *expand(rules.write_table.output, name=TABLE_SOURCES),
]
