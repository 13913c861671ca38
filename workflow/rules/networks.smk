from whichway.studies.networks.design import sweeps as network_sweeps

validate(config["networks"], "../schemas/networks.schema.yaml")
STUDIES["networks/"] = network_sweeps


rule networks:
    input:
        cubes_in("networks/"),
    output:
        tables=[f"{RESULTS}/tables/networks.{end}" for end in ("csv", "md", "tex")],
        figures=[f"{RESULTS}/figures/networks.{end}" for end in ("pdf", "png")],
    log:
        f"{RESULTS}/networks/logs/networks.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        made_from=code_of("networks"),
    script:
        "../scripts/networks.py"
