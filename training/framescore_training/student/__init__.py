"""The small network that ships, and its training."""
