"""Counts, baselines, bursts, stories and verdicts. Pure."""
