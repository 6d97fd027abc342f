"""Bounds that are sharper than the texts', from the same axioms."""

from proofs import tuning
from proofs.sharper import anytime, cutting, laplace, master, shorter_shift, tight
from proofs.vectors import VECTOR_NOTATION
from proofs.yang.setting import NOTATION
from verify.claims import Text

TEXT = Text(
    id="sharper",
    title="Sharper bounds",
    summary="The same algorithms and the same axioms, with smaller constants. We claim no novelty for these bounds.",
    sections=[
        shorter_shift.section,
        cutting.section,
        master.section,
        tight.section,
        laplace.section,
        anytime.section,
        tuning.section,
    ],
    notation={**VECTOR_NOTATION, **NOTATION, "Δ": "Δ_{#1}"},
)
