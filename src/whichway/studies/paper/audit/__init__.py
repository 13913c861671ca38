"""The study with the published settings beside the corrected one. See docs/guides/audit.md."""
