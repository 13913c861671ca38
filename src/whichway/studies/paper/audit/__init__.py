"""The study with the published settings beside the corrected one. See docs/audit.md."""
