"""Untrusted search. Each method emits kernel steps or candidate points."""
