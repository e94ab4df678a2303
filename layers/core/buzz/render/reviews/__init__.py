"""The themes of reviews, laid out for each door."""
