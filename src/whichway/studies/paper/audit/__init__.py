"""The study with the published settings beside the corrected one. See docs/audit.md."""

from whichway.studies.paper.audit.changes import changes
from whichway.studies.paper.audit.figures import write_side_by_side

__all__ = ["changes", "write_side_by_side"]
