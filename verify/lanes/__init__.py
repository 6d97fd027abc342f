"""Tests that stand beside a verdict. Each reads the claim's own term, and none can prove it."""
