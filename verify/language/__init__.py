"""Terms, and the text that they are read from and written as."""
