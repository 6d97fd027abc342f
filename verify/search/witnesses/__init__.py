"""From candidate values to evidence that the kernel has confirmed."""
