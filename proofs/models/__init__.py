"""What the texts' symbols stand for in `ftpl`, so that the lanes can evaluate each claim on the real code."""
