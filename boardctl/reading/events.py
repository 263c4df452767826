"""The kinds of thing that hands do. A story is a sequence of these, and `model.py` has their chances."""

import enum


class Event(enum.Enum):
    MOVE = enum.auto()  # a legal move, whether or not the switches felt it
    ILLEGAL = enum.auto()  # a piece was carried where it may not go
    RETAKE = enum.auto()  # the piece that has just moved was picked up, to go home or somewhere else
    PARK = enum.auto()  # a spare piece was stood on the board
    REARRANGE = enum.auto()  # pieces are handled with no regard for the rules: spilt, put back or put away
    GO_BACK = enum.auto()  # the rearranging ended at a position that this game has had
    SET_UP = enum.auto()  # it ended at the opening position, for another game
    SIGNAL = enum.auto()  # it put the kings in the centre, to show a result
    START = enum.auto()  # the game began in another way: from another side, with odds, with pieces swapped
    CATCH_UP = enum.auto()  # moves were made while the switches were not read
