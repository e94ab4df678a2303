"""One module per function: read, decide, write."""
