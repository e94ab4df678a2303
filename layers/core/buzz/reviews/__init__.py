"""The user's own reviews by theme, version and day."""
