from whichway import catalogue

FIGURE_SOURCES = catalogue.figures(CUBES)
TABLE_SOURCES = catalogue.tables(CUBES)
FIGURE_FILES = [f"{RESULTS}/figures/{{name}}.{suffix}" for suffix in ("pdf", "png")]
TABLE_FILES = [f"{RESULTS}/tables/{{name}}.{suffix}" for suffix in ("csv", "md", "tex")]
FIGURES_AND_TABLES = [
    *expand(FIGURE_FILES, name=FIGURE_SOURCES),
    *expand(TABLE_FILES, name=TABLE_SOURCES),
]


def cubes_named_in(sources):
    return lambda wildcards: {name: CUBES[name] for name in sources[wildcards.name]}


rule draw_figure:
    input:
        unpack(cubes_named_in(FIGURE_SOURCES)),
    output:
        FIGURE_FILES,
    log:
        f"{RESULTS}/logs/draw_figure/{{name}}.log",
    # Ahead of any waiting estimation, so that a figure appears as soon as its cubes do.
    priority: 1000
    params:
        code=code_digest("figures"),
    script:
        "../scripts/draw_figure.py"


rule write_table:
    input:
        unpack(cubes_named_in(TABLE_SOURCES)),
    output:
        TABLE_FILES,
    log:
        f"{RESULTS}/logs/write_table/{{name}}.log",
    priority: 1000
    params:
        code=code_digest("tables"),
    script:
        "../scripts/write_table.py"
