"""Compiled loops shared by the indices. Points are stored by column: `points[axis, row]`."""
