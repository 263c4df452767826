from math import comb, exp

import chess
import pytest

from boardctl.reading import counted
from boardctl.reading.ply import Ply
from tests.counting import hands


def tally_of(fen, move, during, after="", unfelt=0):
    """Edges are written as `100-a1` for a lift at 100 ms, and `400+a4` for a drop."""

    def edges(switches, text):
        touches = [(int(one[:-3]), chess.parse_square(one[-2:]), one[-3] == "+") for one in text.split()]
        return hands.debounced(switches, touches)

    board, tally = chess.Board(fen), hands.Tally()
    switches = board.occupied & ~unfelt
    first = edges(switches, during)
    later = edges(hands.switches_after(switches, first), after)
    tally.add_ply(Ply.first(board).position, chess.Move.from_uci(move), switches, first, later)
    return tally


def test_a_dragged_rook_touches_each_square_once_however_often_it_closes():
    during = "0-a1 100+a2 140-a2 160+a2 200-a2 300+a3 303-a3 400+b4 450-b4 500+a4 550-a4 600+a4"
    tally = tally_of("4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "a1a4", during)
    assert tally.paths == {(2, 1): 1}  # a3 closed too briefly for the debouncer
    assert +tally.hits == {"SETTLED_ON_TARGET": 1}


def test_a_victim_is_shoved_over_a_square_next_to_it():
    tally = tally_of("4k3/8/8/8/n7/8/8/R3K3 w - - 0 1", "a1a4", "0-a1 300+a5 350-a5")
    assert (tally.hits["SHOVED"], tally.cases["SHOVED"]) == (1, 4)  # a3 is on the rook's path


def test_an_unfelt_knight_wakes_lands_unfelt_and_is_centred():
    during = "0+g1 50-g1 100+f2 150-f2 200+f3 250-f3"
    tally = tally_of("4k3/8/8/8/8/8/8/4K1N1 w - - 0 1", "g1f3", during, "2000+f3", chess.BB_G1)
    for name in "WOKEN_ORIGIN", "BRUSHED_TARGET", "centred", ("unfelt", None):
        assert (tally.hits[name], tally.cases[name]) == (1, 1)
    assert (tally.hits["UNDER_KNIGHT"], tally.cases["UNDER_KNIGHT"]) == (1, 2)


@pytest.mark.parametrize(("during", "unseen"), [("0-a1", 1), ("0-a1 300-a4 303+a4", 0)])
def test_a_capture_is_unseen_only_without_even_a_faint_blink(during, unseen):
    tally = tally_of("4k3/8/8/8/p7/8/8/R3K3 w - - 0 1", "a1a4", during, "900-e1 950+e1 2000-e8 2400+e8")
    assert (tally.hits["unseen", None], tally.cases["unseen", None]) == (unseen, 1)
    assert tally.hits["STRAIGHTEN"] == 1  # e1 was open for less time than a hand takes


def test_the_costs_of_a_path_are_found_again_from_the_moves_that_they_would_give():
    paths = {
        (length, felt): comb(length, felt) * exp(-1.5 - 0.3 * (felt - 1) - 2 * (length - felt)) if felt else 1
        for length in range(1, 5)
        for felt in range(length + 1)
    }
    assert hands.fit_paths(paths) == pytest.approx((1.5, 0.3, 2), abs=0.05)


def test_a_small_recount_comes_out_near_the_stored_numbers():
    found = hands.numbers(hands.count(48))
    assert set(found) == {name for name in vars(counted) if name.isupper()}
    for name, number in found.items():
        tolerance = {"rel": 0.4, "abs": 0.005} if name.endswith("_RATES") else {"abs": 0.5}
        assert number == pytest.approx(getattr(counted, name), **tolerance), name
