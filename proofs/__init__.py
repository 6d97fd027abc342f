"""FTPL's mathematics: two texts line by line, and sharper bounds. `python -m verify all` checks what is listed here."""

from proofs import cesa_bianchi, sharper, yang

TEXTS = [yang.TEXT, cesa_bianchi.TEXT, sharper.TEXT]
