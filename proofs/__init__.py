"""FTPL's mathematics: two texts line by line, and sharper bounds. `python -m verify all` checks what is listed here."""

from proofs import cesa_bianchi, tuning, yang

TEXTS = [yang.TEXT, cesa_bianchi.TEXT]
