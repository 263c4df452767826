"""Which squares and magnets are weak, from play alone."""
