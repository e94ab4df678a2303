"""Scores buzz on labelled days, and fits its weights on them. docs/evaluation.md gives the format."""
