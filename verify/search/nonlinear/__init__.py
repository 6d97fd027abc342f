"""Contradictions among polynomial facts, by elimination, subdivision and sums of squares."""
