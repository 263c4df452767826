"""Scripts that count the numbers of the reader's model."""
