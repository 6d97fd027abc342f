"""Nicolò Cesa-Bianchi, Follow the Perturbed Leader (course notes, 2017)."""

from proofs.cesa_bianchi import leader
from proofs.vectors import VECTOR_NOTATION
from verify.claims import Text

TEXT = Text(
    id="cesa-bianchi",
    title="Follow the Perturbed Leader",
    source="Nicolò Cesa-Bianchi, course notes, 2017",
    sections=[leader.section],
    notation=VECTOR_NOTATION,
)
