"""Runs search, the kernel and the lanes in worker processes."""
