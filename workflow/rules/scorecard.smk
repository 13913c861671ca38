from whichway.studies.scorecard import design as scorecard_design
from whichway.studies.scorecard.wording import CAPTION as SCORECARD_CAPTION

validate(config["scorecard"], "../schemas/scorecard.schema.yaml")
SCORECARD = f"{RESULTS}/scorecard"
STUDIES["scorecard/"] = scorecard_design.experiments


rule tabulate_scorecard:
    input:
        cubes_in("scorecard/"),
    output:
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
        settings=config["scorecard"],
        made_from=code_of("tabulate_scorecard"),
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
        made_from=code_of("draw_scorecard"),
    script:
        "../scripts/draw_scorecard.py"


rule scorecard:
    input:
        rules.tabulate_scorecard.output,
        rules.draw_scorecard.output,
