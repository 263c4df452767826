"""What leaves the board as one file: a backup of the household, and the case of a misread game."""
