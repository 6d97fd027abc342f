"""The text's stability inequality with a shift of k·L·d for 100·L·d, and a threshold of m·d for 10·d."""

from proofs.yang.setting import EVERYTHING, IN_A_ROUND, PERTURBED, on_a_line
from verify.claims import Section, have, pointwise, use

SETTING = PERTURBED.extended(vars={"k": "positive", "m": "positive"}, example={"k": "100", "m": "10"})
section = Section("Where the constants come from", SETTING)

section.claim(
    "yang/stability-line",
    "E[jump(t, 1, σ)] <= η*k*L*D + m/k*E[jump(t, 1, σ)] + 3*α/(k*L)",
    "k*L > 0",
    use("sharper/stability-space", c="k*L"),
    have("E[jump(t, 1, σ)] >= 0", pointwise()),
    "L*E[jump(t, 1, σ)]/(k*L) <= m/k*E[jump(t, 1, σ)]",
    assuming=(*EVERYTHING, "round"),
    given=["m >= 1"],
    setting=on_a_line(SETTING),
    label="Before Eq. 16, for any shift",
    mark="restated",
    note="The text has k = 100 and m = 10.",
)
section.claim(
    "yang/stability-space",
    "E[jump(t, i, σ)] <= η*k*L*d*D + m/k*E[jump(t, i, σ)] + E[move(t, σ)]/(m*d) + 3*α/(k*L*d)",
    "k*L*d > 0",
    use("sharper/stability-space", c="k*L*d"),
    have("E[jump(t, i, σ)] >= 0", pointwise()),
    have("E[move(t, σ)] >= 0", pointwise()),
    "m/k*E[jump(t, i, σ)] >= 0",
    have("L*E[move(t, σ)]/(k*L*d) == E[move(t, σ)]/(k*d)"),
    have("<= E[move(t, σ)]/(m*d)", "1/k <= 1/m", "E[move(t, σ)]/d >= 0"),
    assuming=IN_A_ROUND,
    given=["m <= k"],
    label="Before Eq. 31, for any shift",
    mark="restated",
    note="The text has k = 100 and m = 10.",
)
