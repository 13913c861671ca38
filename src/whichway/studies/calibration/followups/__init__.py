"""The error rates of `over_time` and `compare`."""
