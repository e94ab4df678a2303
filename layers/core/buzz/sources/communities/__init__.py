"""The APIs of forums and social networks."""
