"""Nicolò Cesa-Bianchi, Follow the Perturbed Leader (course notes, 2017)."""

from proofs.cesa_bianchi import leader, noise, stability
from proofs.cesa_bianchi.setting import NOTATION
from proofs.vectors import VECTOR_NOTATION
from verify.claims import Text

TEXT = Text(
    id="cesa-bianchi",
    title="Follow the Perturbed Leader",
    source="Nicolò Cesa-Bianchi, course notes, 2017",
    sections=[leader.game, leader.section, noise.theorem, noise.section, stability.section],
    notation={**VECTOR_NOTATION, **NOTATION},
)
