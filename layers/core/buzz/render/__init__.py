"""Reports, digests, chat messages and the dashboard. Pure."""
