"""The configuration folder: its settings, their defaults and their checks."""
