# As listed in codecheck.yml.
MANIFEST = [
    *expand(rules.draw_figure.output.pdf, name=FIGURE_SOURCES),
    *expand(rules.write_table.output.csv, name=TABLE_SOURCES),
    rules.compare_results.output.markdown,
]


rule codecheck:
    input:
        manifest=MANIFEST,
        verification=rules.compare_results.output.json,
        cubes=list(CUBES.values()),
    output:
        bundle=directory(f"{RESULTS}/codecheck"),
    log:
        f"{RESULTS}/logs/codecheck.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        made_from=code_of("codecheck"),
    script:
        "../scripts/codecheck.py"
