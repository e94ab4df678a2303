"""Whether an item is bad or good for a watch group that it names."""
