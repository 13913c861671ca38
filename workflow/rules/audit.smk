# The audit sets this study beside the corrected one, or the corrected one beside the paper.
CORRECTED = over_defaults(CORRECTIONS)
# An experiment that is deleted from config.yaml must not leave half of one here.
CORRECTED["experiments"] = {
    name: CORRECTED["experiments"][name] for name in DEFAULTS["experiments"]
}
IS_CORRECTED = config["study"] == CORRECTED["study"]
# The shard size belongs to the machine, and another would compute existing cubes again.
OTHER = deepcopy(DEFAULTS if IS_CORRECTED else CORRECTED)
OTHER["shard_points"] = config["shard_points"]


module other:
    snakefile:
        "../cubes.smk"
    config:
        OTHER


use rule * from other as other_*


PUBLISHED_CUBES, CORRECTED_CUBES = (
    (other.CUBES, CUBES) if IS_CORRECTED else (CUBES, other.CUBES)
)
AUDITED = [name for name in PUBLISHED_CUBES if name in CORRECTED_CUBES]
AUDIT = f"{other.RESULTS if IS_CORRECTED else RESULTS}/audit"


rule draw_audit:
    input:
        published=lambda wildcards: PUBLISHED_CUBES[wildcards.name],
        corrected=lambda wildcards: CORRECTED_CUBES[wildcards.name],
    output:
        pdf=f"{AUDIT}/{{name}}.pdf",
        png=report(
            f"{AUDIT}/{{name}}.png",
            caption="../report/audit.rst",
            category="Audit",
            labels={"name": "{name}"},
        ),
    log:
        f"{AUDIT}/logs/{{name}}.log",
    priority: 1000
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(2000),
        runtime=per_attempt(BRIEF),
    params:
        made_from=code_of("draw_audit"),
    script:
        "../scripts/draw_audit.py"


rule tabulate_audit:
    input:
        published=[PUBLISHED_CUBES[name] for name in AUDITED],
        corrected=[CORRECTED_CUBES[name] for name in AUDITED],
    output:
        csv=f"{AUDIT}/changes.csv",
        markdown=f"{AUDIT}/changes.md",
        html=report(
            f"{AUDIT}/changes.html",
            caption="../report/audit.rst",
            category="Audit",
            labels={"name": "changes"},
        ),
    log:
        f"{AUDIT}/logs/changes.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(BRIEF),
    params:
        made_from=code_of("tabulate_audit"),
    script:
        "../scripts/tabulate_audit.py"


rule audit:
    input:
        figures=expand(rules.draw_audit.output, name=AUDITED),
        table=rules.tabulate_audit.output,
