"""The report folder: how it is written, read and replayed."""
