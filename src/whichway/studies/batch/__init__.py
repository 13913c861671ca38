"""Many recordings: the `files` that a config lists, one `job` for each, and their `summary`."""
