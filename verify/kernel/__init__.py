"""The only source of a decided verdict: rules, axioms and exact evaluation."""
