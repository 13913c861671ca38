"""Sweeps of indices over simulated pairs, which the paper and the scorecard are made of."""
