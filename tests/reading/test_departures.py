"""The board goes with players who do not go by the book."""

import contextlib

import chess
import pytest

from boardctl.basics import UserError
from boardctl.game.commands import Fault, LetStand, NewGame, TurnBoard
from boardctl.game.rated import rests_on_guess
from boardctl.game.replay import replay
from boardctl.game.trace import parse_trace
from boardctl.game.view import Phase
from boardctl.mock.hands import STYLES
from boardctl.mock.table import MockTable
from boardctl.rules.squares import OPENING, Orientation
from tests.simulation.departures import DEPARTURES, DepartingGame


def carry(table, moves, gap=1500):
    """Carry pieces between squares as wired, whatever the board believes."""
    for move in moves.split():
        victim = f" -{move[2:]}" if table.switches >> chess.parse_square(move[2:]) & 1 else ""
        table.wait(gap)
        table.touch(f"-{move[:2]}{victim} +{move[2:]}")
    table.wait(gap)


@contextlib.contextmanager
def switches_lost(table):
    table.send(Fault("mux", "No answer", blinding=True))
    yield
    table.send(Fault("mux"))
    table.table.scan(table.now, table.switches)


def outage(table, moves, wait=5000):
    with switches_lost(table):
        carry(table, moves)
    table.wait(wait)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("departure", DEPARTURES)
def test_simulated_players_are_followed(departure, seed):
    game = DepartingGame(departure, STYLES["club"], seed)
    read = replay(parse_trace(game.trace, departure))
    assert [game.is_recorded(record) for record in read.games] == [True]
    assert read.in_step


def test_an_illegal_move_stands_once_both_have_moved_on(table):
    table.play("e4 e5")
    carry(table, "g1g3 b8c6")
    assert (table.moves, table.view.reading.mistake.may_stand) == ("e4 e5", True)
    carry(table, "d2d3")
    assert (table.moves, table.view.record.illegal) == ("e4 e5 Ng1-g3 Nc6 d3", (2,))
    assert (table.view.reading.in_step, table.view.reading.mistake) == (True, None)


def test_a_button_lets_it_stand_but_not_in_a_strict_game():
    easy, strict = MockTable(), MockTable(strict=True)
    for table in easy, strict:
        table.play("e4 e5")
        carry(table, "g1g3")
    easy.send(LetStand())
    assert (easy.moves, easy.view.reading.in_step) == ("e4 e5 Ng1-g3", True)
    with pytest.raises(UserError, match="strict"):
        strict.send(LetStand())


def test_a_check_is_ignored_again_and_the_king_is_taken(table):
    table.play("e4 d5 Qf3 Qd6 Bb5+")
    carry(table, "a7a6 h2h3 h7h6")
    assert (table.view.record.illegal, table.view.reading.in_step) == ((5, 7), True)
    carry(table, "b5e8 g8f6")
    assert table.moves.split()[-2:] == ["Bb5xe8", "Nf6"]


def test_castling_through_check_can_stand():
    table = MockTable("r3k2r/8/8/8/8/5r2/P7/R3K2R w KQkq - 0 1")
    carry(table, "e1g1 h1f1 a8b8 a2a3", gap=600)
    assert (table.moves, table.view.record.illegal) == ("O-O Rb8 a3", (0,))


def test_the_offenders_clock_does_not_run_through_the_reply():
    table = MockTable(clock="1")
    table.play("e4 e5")
    carry(table, "g1g3")
    table.wait(40_000)
    carry(table, "b8c6")
    table.wait(30_000)
    carry(table, "d2d3")
    white, black = table.view.record.left
    assert (table.view.record.result, round(white, -4), round(black, -4)) == ("*", 20_000, 10_000)


def test_an_illegal_capture_is_not_taken_for_a_legal_one(table):
    table.play("e4 e5 a3 d5")
    carry(table, "e4e5 b8c6", gap=4000)
    assert (table.moves, table.view.reading.in_step) == ("e4 e5 a3 d5", False)
    carry(table, "h2h3")
    assert table.moves == "e4 e5 a3 d5 e4xe5 Nc6 h3"


def test_moves_made_in_an_outage_are_marked(table):
    table.play("e4 e5")
    outage(table, "g1f3 b8c6 f1b5", wait=3000)
    table.play("a6")
    assert (table.moves, table.view.record.inferred) == ("e4 e5 Nf3 Nc6 Bb5 a6", (2, 3, 4))
    assert table.view.reading.in_step


def test_a_game_is_not_given_up_for_a_new_one_that_needs_a_piece_to_be_in_a_hand(table):
    table.play("a4 Nh6 Ra2 a6 Nh3 f5 f4 c5 c4 Ng8")
    key = table.view.record.key
    outage(table, "a2a1 h7h6 b2b4 c5b4 h3g1 g8f6 c4c5 f6h7", wait=10_000)
    assert table.view.record.key == key
    assert table.moves.startswith("a4 Nh6 Ra2 a6 Nh3 f5 f4 c5 c4 Ng8")


def test_an_unseen_exchange_stays_a_guess_after_its_last_piece_is_taken():
    table = MockTable("3rk3/8/2n5/2p5/3P4/5N2/8/3QK3 b - - 0 1")
    table.play("Ke7 Ke2")
    table.send(Fault("mux", "No answer", blinding=True))
    table.touch("-c5 -c6 -f3")
    table.wait(10_000)
    table.send(Fault("mux"))
    table.table.scan(table.now, table.switches)
    table.wait(3000)
    table.touch("-d1 -d4 +d4 -d8 -d4 +d4", gap=800)
    table.wait(8000)
    assert table.last_move == "Rxd4"
    guess = table.view.reading.guesses[0]
    moves = table.view.record.moves[guess.ply - 1], *guess.alternatives
    assert {move.uci() for move in moves} == {"c5d4", "c6d4"}


def test_a_scanner_that_hung_costs_nobody_any_time():
    table = MockTable(clock="1")
    table.play("e4 e5")
    left = table.table.record().left
    table.wait(4500)
    table.send(Fault("scanner", "Hung", blinding=True, late_ms=4500))
    assert table.table.record().left == left


def test_odds_are_understood_and_a_piece_that_comes_late_is_no_odds(table):
    table.touch("-d1 -h8", gap=2000)
    carry(table, "e2e4")
    assert table.view.record.fen == "rnbqkbn1/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQq - 0 1"
    late = MockTable()
    late.touch("-h8", gap=2000)
    carry(late, "e2e4")
    late.touch("+h8", gap=2000)
    carry(late, "e7e5")
    assert (late.moves, late.view.record.fen, late.view.reading.in_step) == (
        "e4 e5",
        chess.STARTING_FEN,
        True,
    )


def test_kings_on_the_d_file_make_a_mirror_image_or_a_game_that_black_began(table):
    carry(table, "d2d4 d7d5 e1b4")
    assert (table.moves, table.view.reading.orientation) == ("e4 e5 Qg4", Orientation(mirrored=True))
    table.send(TurnBoard())
    assert (table.moves, table.view.record.start().turn) == ("e5 e4 Qg5", chess.BLACK)


def test_black_may_begin_where_the_side_is_known():
    table = MockTable(white_side="near")
    carry(table, "e7e5 e2e4 g8f6")
    assert (table.moves, table.view.record.illegal) == ("e5 e4 Nf6", ())


def test_the_pieces_may_be_set_up_again_a_quarter_turn_round(table):
    table.arrange(Orientation(sideways=True).wired(OPENING))
    assert (table.view.phase, table.view.reading.sideways) == (Phase.READY, True)


def test_a_knight_that_moves_like_a_bishop_may_have_been_swapped_with_it(table):
    table.play("f4 e5")
    carry(table, "g1e3")
    assert table.view.reading.mistake.swapped == chess.BB_F1 | chess.BB_G1
    carry(table, "d7d6 f1g3 a7a6 a2a3")
    assert (table.moves, table.view.record.illegal) == ("f4 e5 Be3 d6 Ng3 a6 a3", ())


def test_a_loose_switch_is_neither_a_victim_nor_an_answer(table):
    table.play("Nc3 Nf6 Nd5 a6")
    table.touch("-d5", gap=200)
    for touches, gap in ("-c7 +c7", 30), ("-f6 +f6", 400), ("", 0), ("-c7 +c7", 30):
        table.touch(touches, gap=gap)
        table.wait(0 if touches else 2000)
    table.wait(5000)
    assert (table.last_move, table.view.reading.in_step) == ("Nxf6+", True)


def test_moves_made_faster_than_any_hand_are_not_taken_for_odds(table):
    table.touch("-e2 +e4 -d7 +d5 -e4 -d5 +d5", gap=30)
    table.wait(5000)
    assert table.view.record.fen == chess.STARTING_FEN


def test_an_exchange_of_queens_shows_kings_on_the_d_file(table):
    carry(table, "e2e4 d7d5 e4d5 e7e6 d5e6 f7e6 a2a3 e6e5 f2f4 e5f4 e1e8 d8e8")
    assert table.moves.split()[-2:] == ["Qxd8+", "Kxd8"]


def test_a_king_that_has_stepped_and_then_flies_is_objected_to(table):
    table.play("e4 e5 Ke2 a6")
    carry(table, "e2h5")
    assert (table.moves, table.view.reading.mistake.swapped) == ("e4 e5 Ke2 a6", chess.BB_D1 | chess.BB_E1)


def test_a_repetition_is_no_rewind_just_because_a_switch_is_stuck(table):
    table.play("e4 e5")
    table.touch("+h5", gap=8000)
    table.play("a3 a6 b3 b6 Nc3 Nc6 Nb1 Nb8", think=3000)
    table.wait(5000)
    assert table.moves == "e4 e5 a3 a6 b3 b6 Nc3 Nc6 Nb1 Nb8"


def test_a_stray_blink_in_the_first_move_does_not_lose_a_game_at_odds(table):
    table.touch("-d8")
    table.send(NewGame())
    table.wait(2000)
    table.touch("-e2 +f3 -f3 +e4", gap=40)
    carry(table, "e7e5")
    assert table.moves == "e4 e5"


def test_a_piece_that_rests_on_its_way_to_an_illegal_square_has_made_one_move(table):
    table.play("e4 e5")
    table.touch("-g1 +f3 -f3 +g3", gap=1000)
    table.touch("-b8 +c6 -d2 +d3 -d7 +d6", gap=2000)
    table.wait(8000)
    assert (table.moves, table.view.reading.in_step) == ("e4 e5 Ng1-g3 Nc6 d3 d6", True)


def test_a_piece_that_lands_where_a_capture_began_does_not_take_it_back(table):
    table.play("e4 d5 Nf3 Be6 Nc3 dxe4", think=4000)
    table.wait(4000)
    table.touch("-e6 +d5", gap=500)
    table.touch("-d2 +d3 -h7 +h6 -h2 +h3", gap=2000)
    table.wait(8000)
    assert (table.moves, table.view.reading.in_step) == ("e4 d5 Nf3 Be6 Nc3 dxe4 Be6-d5 d3 h6 h3", True)


def test_a_queen_that_is_dragged_from_the_kings_square_shows_kings_on_the_d_file(table):
    table.play("d4 f6 e3")
    table.touch("-e8 +f7 -f7 +g6", gap=300)
    table.wait(4000)
    assert (table.moves, table.view.reading.in_step) == ("e4 c6 d3 Qb6", True)


def test_a_piece_that_is_dragged_too_far_is_objected_to_from_where_it_began(table):
    table.play("e4 e5 Ke2 Nf6")
    table.touch("-e2 +f3 -f3 +g4", gap=300)
    table.wait(4000)
    assert (table.moves, table.view.reading.mistake.attempt.uci()) == ("e4 e5 Ke2 Nf6", "e2g4")


def test_a_taken_piece_that_is_parked_is_no_move_to_let_stand(table):
    table.play("e4 d5 exd5")
    table.touch("+h5", gap=4000)
    reading = table.view.reading
    assert (table.moves, reading.mistake, reading.spare) == ("e4 d5 exd5", None, chess.BB_H5)


def test_a_queens_move_that_looked_like_half_a_castling_does_not_hide_kings_on_the_d_file(table):
    table.play("e3 d5 Nf3 Nc6 Be2 Bd7")
    table.touch("-e1 +g1 -a7 +a6 -a2 +a3 -e7 +e6 -b2 +b3 -e8 +e7 -c2 +c3", gap=1500)
    table.touch("-d8 +b8 -a8 +c8", gap=600)
    table.wait(4000)
    assert (table.last_move, table.view.reading.mirrored, table.view.reading.in_step) == ("O-O", True, True)


def touch_unread(table, touches):
    with switches_lost(table):
        table.touch(touches)
        table.wait(9000)


@pytest.mark.parametrize(
    ("fen", "moves", "unread", "held"),
    [
        ("4N2r/k7/r7/8/8/8/5P2/2B1K3 w - - 0 1", "Kd1 Rc6", "-a6 +c6", "h8"),
        ("1n2N2r/2pqn1pk/r1b4p/Pp1pPp2/Q3P1PP/P1P4B/3P1K1R/RNB5 w - - 1 25", "Qb3 Rb6", "-a6 +b6", "h8"),
        ("1rb2b2/pp3ppr/n3p2p/PkpN3n/1P1P1P1P/R3Q1P1/2PKP1BR/B5N1 b - - 4 26", "f5 Be4", "-g2 +e4", "h6"),
        ("r1bk4/p3p1b1/1pn1P1pr/1p1p2n1/1P3pP1/P1P2P2/NB1PK3/RN2R3 b - - 1 28", "Kc7 Nc1", "-a2 +c1", "e2"),
    ],
)
def test_a_move_in_an_outage_is_found_once_a_straightened_piece_is_back(fen, moves, unread, held):
    table = MockTable(fen)
    table.play(moves.split()[0], think=3000)
    table.wait(3000)
    touch_unread(table, f"{unread} -{held}")
    table.wait(1100)
    table.touch(f"+{held}")
    table.wait(5000)
    assert (table.moves, table.view.reading.in_step) == (moves, True)


def test_a_held_piece_may_come_back_in_a_second_outage():
    table = MockTable("r2qkb1r/p1p1pp2/n2p3n/1p1P3p/1P2P1p1/P5Pb/2P2P1P/RNBQKBNR b Kkq - 0 10")
    table.play("Nxb4", think=3000)
    table.wait(3000)
    touch_unread(table, "-c1 +g5 -h8")
    table.wait(3000)
    touch_unread(table, "+h8 -a7 +a6")
    table.wait(5000)
    table.play("Qd3")
    assert (table.moves, table.view.reading.in_step) == ("Nxb4 Bg5 a6 Qd3", True)


def test_a_piece_that_goes_on_as_an_outage_begins_has_made_one_move(table):
    table.play("e4 e5 Ne2 Nf6", think=3000)
    table.wait(3000)
    table.touch("-e2 +g1")
    touch_unread(table, "-g1 +c3")
    table.wait(5000)
    assert table.moves == "e4 e5 Ne2 Nf6 Nec3"


@pytest.mark.parametrize(("seen", "guessed"), [("e4", True), ("e4 e5 Bc4 Nc6", False)])
def test_a_mate_is_only_a_guess_after_many_moves_that_nobody_saw(table, seen, guessed):
    table.play(seen)
    outage(table, " ".join(["e7e5", "f1c4", "b8c6", "d1h5", "g8f6", "h5f7"][len(seen.split()) - 1 :]), 20_000)
    record = table.view.record
    assert (record.result, rests_on_guess(record), table.view.reading.in_step) == (
        "1-0",
        guessed,
        not guessed,
    )


def test_castling_rook_first_shows_kings_on_the_d_file_before_the_board_is_still(table):
    carry(table, "d2d4 d7d5 b1c3 g8f6 c1f4 b8c6")
    table.touch("-a1 +c1 -d1 +b1 -d4 +d4 -c8 +f5", gap=550)
    table.wait(3000)
    assert table.moves == "e4 e5 Nf3 Nc6 Bc4 Nf6 O-O Bc5"
