"""Search for values that meet some conditions: counterexamples, undefined points and examples."""
