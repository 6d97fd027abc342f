"""Reasoning under binders: instances of quantified facts, induction, and what holds under a sum or an expectation."""
