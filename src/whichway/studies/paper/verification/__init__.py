"""Compare a study's cubes with closed forms, the printed Table 3 and the authors' files."""

from pathlib import Path

from whichway.figures.summaries import Cubes
from whichway.studies.paper.verification import closed_forms, per_run, table3
from whichway.studies.paper.verification.published import load_published
from whichway.studies.paper.verification.report import Verification, build_report


def verify(cubes: Cubes, published: str | Path | None = None) -> Verification:
    """Make every comparison that the cubes allow. `published` is a folder or a URL.

    Disagreement is reported, not raised. A published file that is missing or altered raises.
    """
    files = load_published(published) if published else None
    return build_report(
        [closed_forms.compare(cubes), table3.compare(cubes), per_run.compare(cubes, files)]
    )
