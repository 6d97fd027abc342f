"""From results to a folder that people read."""
