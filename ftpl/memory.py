"""Keeping the allocator from dominating the time of batched work."""

import numpy as np


def reuse_large_blocks() -> None:
    """Let temporaries of a few megabytes be reused, rather than be returned to the system and faulted in again.

    glibc returns a freed block to the system unless it has seen a larger one freed (mallopt(3), M_MMAP_THRESHOLD).
    That made `simulate` three times slower. This block is never touched, so it costs nothing, there or elsewhere.
    """
    np.empty(30 << 20, np.uint8)
