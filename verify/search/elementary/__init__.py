"""Proofs about exp, log and powers. `cases.by_calculus` and `instances.by_instances` are the ways in."""
