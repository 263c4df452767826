"""Small files to train from."""

REPERTOIRE = """[Event "Against e4"]

1. e4 c5 {The Sicilian. [%cal Gc5d4]} 2. Nf3 (2. c3 Nf6) 2... d6 (2... Qa5? {Too early.}) *

[Event "Against d4"]

1. d4 d5 2. c4 e6 *
"""
HEADER = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags\n"
MATE = "aaaaa,6k1/1p3ppp/8/8/8/8/5PPP/R3R1K1 b - - 0 30,b7b6 e1e8,650,80,90,100,mate mateIn1,,\n"
FORK = "bbbbb,7k/7p/8/8/1n6/8/7P/R3K3 w - - 0 40,h2h3 b4c2 e1d2 c2a1,1450,80,90,100,fork short,,\n"
PUZZLES = HEADER + MATE + FORK
