"""Tallies with no game behind them: each square has one sound stay."""

import chess

from boardctl.health.history import History
from boardctl.health.stays import Stay

PIECES = [(piece.symbol(), home) for home, piece in chess.Board().piece_map().items()]


def stay(square, piece, signs, dropouts=0):
    """`piece` is its letter and its home, as "Ng1". A guess has several squares, as "f3/h3"."""
    squares = tuple(map(chess.parse_square, square.split("/")))
    return Stay(squares, piece[0], chess.parse_square(piece[1:]), signs, dropouts)


def game(*stays, but=""):
    sound = (Stay((at,), *PIECES[at % 32], "fho") for at in chess.SQUARES if chess.square_name(at) != but)
    return (*sound, *stays)


def weak_e4():
    return game(stay("e4", "Pe2", "Mh"), stay("e4", "ng8", "Mh"), stay("e4", "Qd1", "Lho"), but="e4")


def played(games, history=None):
    """The history, and what was said after each game."""
    history, said = history or History(), []
    for tally in games:
        history, news = history.after(tally)
        said.append(news)
    return history, said
