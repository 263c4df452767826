"""Pieces that stand off their switches, spare pieces, and handling that only looks like a move."""

import chess
import pytest

from boardctl.game.commands import Answer
from boardctl.mock.table import MockTable
from boardctl.reading.experience import Experience
from boardctl.rules.ending import Reason
from boardctl.rules.squares import OPENING
from tests.reading.people import Sitting
from tests.reading.test_departures import carry
from tests.reading.test_unverified import calm, restart


def squares(names):
    return sum(1 << chess.parse_square(name) for name in names.split())


def steps(table, *moves):
    """Each string is the touches of one move, made after a few seconds of thought."""
    for touches in moves:
        table.touch(touches)
        table.wait(3000)


def is_calm(table):
    reading = table.view.reading
    return reading.in_step and not (reading.mistake or reading.dead or reading.stuck)


def test_several_pieces_stand_unfelt_and_their_next_moves_show_where():
    table = calm("e4 e5")
    steps(table, "-g1", "-b8", "-f1", "-g8 +f6")
    assert len(table.view.sans) == 6 and table.view.reading.unfelt.bit_count() == 3
    steps(table, "+h4", "+d4", "-f7 +f7", "-e8 +e7")
    assert table.moves == "e4 e5 Nf3 Nc6 Bc4 Nf6 Nh4 Nd4 Bxf7+ Ke7"
    assert is_calm(table) and not table.view.reading.unfelt


@pytest.mark.parametrize(("square", "move"), [("c4", "Bc4"), ("b5", "Bb5"), ("e2", "Be2")])
def test_centring_an_unfelt_piece_shows_where_it_went_and_is_no_move(square, move):
    table = calm("e4 e5")
    steps(table, "-f1", "-b8 +c6", "-g1 +f3", f"+{square}", "-g8 +f6")
    assert table.moves == f"e4 e5 {move} Nc6 Nf3 Nf6"
    assert is_calm(table) and not table.view.reading.guesses


@pytest.mark.parametrize("pawn", ["c2", "f7"])
def test_a_pawn_that_is_unfelt_in_the_set_up_is_neither_odds_nor_a_bad_switch(pawn):
    table = MockTable(switches=OPENING & ~squares(pawn))
    table.wait(5000)
    carry(table, "d2d4 d7d5 g1f3 g8f6", gap=3000)
    record = table.view.record
    assert (table.moves, record.fen, record.broken) == ("d4 d5 Nf3 Nf6", chess.STARTING_FEN, 0)
    assert is_calm(table) and table.view.reading.unfelt == squares(pawn)


def test_a_pawn_that_was_never_felt_can_make_its_move():
    table = MockTable(switches=OPENING & ~chess.BB_C2)
    table.wait(5000)
    steps(table, "-d2 +d4", "-d7 +d5", "+c4", "-e7 +e6")
    assert (table.moves, table.view.record.fen) == ("d4 d5 c4 e6", chess.STARTING_FEN)
    assert is_calm(table) and not table.view.record.broken


@pytest.mark.parametrize("wait", [3000, 30_000])
def test_a_mate_by_a_capture_with_no_blink_is_filed(wait):
    table = calm("e4 e5 Qf3 Nc6 Bc4 d6")
    table.touch("-f3", gap=wait)
    table.arrange()
    (game,) = table.filed
    assert (len(game.moves), game.moves[-1].uci()) == (7, "f3f7")
    assert (game.result, game.reason) == ("1-0", Reason.CHECKMATE)


@pytest.mark.parametrize("square", ["a5", "h4", "h6"])
def test_a_taken_piece_is_parked_on_the_board_and_later_removed(square):
    table = calm("d4 d5 c4")
    steps(table, f"-c4 -d5 +c4 +{square}", "-e2 +e3", "-g8 +f6")
    assert (table.moves, table.view.reading.spare) == ("d4 d5 c4 dxc4 e3 Nf6", squares(square))
    assert is_calm(table)
    steps(table, f"-{square}", "-f1 -c4 +c4")
    assert (table.moves, table.view.reading.spare) == ("d4 d5 c4 dxc4 e3 Nf6 Bxc4", 0)
    assert is_calm(table) and not table.view.record.broken


@pytest.mark.parametrize("capture", ["-e5 +d4", "-e5 +d4 -d4 +d4"])
def test_an_unfelt_piece_that_is_taken_went_where_the_taker_lands(capture):
    table = calm("e4 e5")
    steps(table, "-d2", capture, "-g1 +f3", "-b8 +c6")
    assert table.moves == "e4 e5 d4 exd4 Nf3 Nc6"
    assert is_calm(table) and not table.view.reading.unfelt


@pytest.mark.parametrize(
    ("slip", "mending", "meant"),
    [
        ("Ba6 bxa6", "-a6 +b7 +b5", "Bb5"),
        ("Ba6 bxa6", "-a6 +c4 +b7", "Bc4"),
        ("Nd4 Nxd4", "-d4 +c6 +g1", "Ng1"),
        ("Ng5 Qxg5", "-g5 +d8 +h4", "Nh4"),
    ],
)
def test_a_piece_that_was_taken_is_put_where_it_was_meant_to_go(slip, mending, meant):
    table = calm(f"e4 e5 Nf3 Nc6 {slip}")
    table.touch(mending, gap=700)
    table.wait(3000)
    steps(table, "-g8 +f6", "-d2 +d3")
    assert table.moves == f"e4 e5 Nf3 Nc6 {meant} Nf6 d3" and is_calm(table)


def test_if_it_goes_on_to_capture_it_may_also_have_come_back_unfelt():
    table = calm("e4 e5 Nf3 Nc6 Ng5 Qxg5")
    table.touch("-g5 +d8 -e5 +e5", gap=700)
    table.wait(3000)
    steps(table, "-g8 +f6", "-d2 +d3")
    assert table.moves == "e4 e5 Nf3 Nc6 Nxe5 Nf6 d3" and not table.view.reading.in_step


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("tidy", [Sitting.sweep_and_set_up, Sitting.put_each_piece_home])
def test_tidying_up_adds_no_last_move(tidy, seed):
    table = Sitting(seed)
    table.play_on(24)
    played = table.real.move_stack
    table.wait(15_000)
    tidy(table)
    assert [list(game.moves) for game in table.filed] == [played]
    assert (table.moves, table.view.reading.in_step) == ("", True)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("diagram", ["8/5k2/8/3K4/4P3/8/8/8", "r4rk1/pp3ppp/2n5/3p4/8/2N1B3/PP3PPP/R4RK1"])
def test_setting_up_a_diagram_is_no_game(diagram, seed):
    table, wanted = Sitting(seed), chess.BaseBoard(diagram).occupied
    free, goals = table.shuffled(OPENING & ~wanted), table.shuffled(wanted & ~OPENING)
    for origin, target in zip(free, goals, strict=False):
        table.do((origin, False), (target, True))
    table.do(*[(square, False) for square in free[len(goals) :]])
    table.wait(60_000)
    assert table.switches == wanted and table.moves == ""
    table.sweep_and_set_up()
    table.play("c4")
    assert (table.moves, table.filed) == ("c4", [])


@pytest.mark.parametrize("seed", [0, 1, 2, 6, 13, 14, 26, 30, 60, 115])
def test_a_diagram_that_is_set_up_at_the_pace_of_play_is_no_game(seed):
    table = Sitting(seed)
    ways = "a2b3 c2c4 d2e5 f2f4 g1d4 f1d3 d1h5 c1e3 c7c6 d7d5 e7e6 g8e4 b8a5 f8b4 d8b6 h7g6"
    for way in table.rng.sample(ways.split(), 16):
        table.wait(table.rng.uniform(3000, 7000))
        table.touch(f"-{way[:2]} +{way[2:]}", gap=600)
    table.wait(30_000)
    assert table.moves == ""


@pytest.mark.parametrize("capture", ["-c5 -f2 +f2", "-f2 -c5 +f2"])
@pytest.mark.parametrize("gap", [150, 400, 900])
def test_a_bishop_that_jumps_a_pawn_to_capture_is_not_passed_as_having_taken_that_pawn(capture, gap):
    table = calm("e4 e5 Nf3 Bc5 d4")
    table.touch(capture, gap=gap)
    carry(table, "b1c3", gap=3000)
    assert table.moves.startswith("e4 e5 Nf3 Bc5 d4") and not table.view.reading.in_step


def test_the_movers_clock_is_not_charged_while_the_board_doubts_a_landing():
    felt, unfelt = calm("e4 e5", clock="5"), calm("e4 e5", clock="5")
    felt.touch("-f1 +c4")
    unfelt.touch("-f1", gap=800)
    for table in felt, unfelt:
        table.wait(40_000)
        steps(table, "-b8 +c6")
    assert len(unfelt.view.sans) == 4
    assert unfelt.view.record.times == pytest.approx(felt.view.record.times, abs=1000)


def test_the_clock_is_put_right_when_the_piece_is_centred_as_asked():
    felt, unfelt = calm("e4 e5", clock="5"), calm("e4 e5", clock="5")
    felt.touch("-f1 +c4")
    unfelt.touch("-f1", gap=800)
    for table in felt, unfelt:
        table.wait(10_000)
        steps(table, "-b8 +c6", "+c4", "-g1 +f3")
    assert unfelt.moves == felt.moves
    assert unfelt.view.record.times == pytest.approx(felt.view.record.times, abs=1000)


def test_unfelt_and_spare_pieces_survive_a_restart():
    table = calm("d4 d5 c4")
    steps(table, "-c4 -d5 +c4 +h5", "-e2 +e3", "-g8", "-f1 -c4 +c4")
    moves = "d4 d5 c4 dxc4 e3 Nf6 Bxc4"
    assert (table.moves, table.table.stored_record().off_switch) == (moves, squares("f6 h5"))
    for _ in range(2):
        restart(table)
        reading = table.view.reading
        assert (table.moves, reading.unfelt, reading.spare) == (moves, chess.BB_F6, chess.BB_H5)
        assert not (reading.arranging or reading.missing or reading.extra)
    steps(table, "+e4", "-h5", "-g1 +f3")
    assert table.moves == f"{moves} Ne4 Nf3" and is_calm(table)
    assert (table.view.record.off_switch, table.view.record.broken) == (0, 0)


def test_a_first_move_that_is_made_while_straightening_is_not_objected_to():
    table = MockTable()
    steps(table, "-d2 -e2 -f2 +d2 +f2 +e4")
    assert table.moves == "e4" and not table.view.reading.mistake


def test_a_blink_is_a_capture_from_any_square_that_the_unfelt_piece_may_be_on():
    table = calm("e4 e5 d3 d5")
    steps(table, "-c1", "-h7 +h6", "-a2 +a3", "-a7 +a6")
    table.touch("-h6 +h6", gap=1500)
    steps(table, "", "-b7 +b6")
    (guess,) = [one for one in table.view.reading.guesses if one.ply == 5]
    assert table.view.sans[8] == "Bxh6" and len(guess.alternatives) >= 2


def test_a_last_move_that_was_surely_made_is_stored_as_a_guess():
    table = calm("e4 d5 Nc3 f5")
    steps(table, "-e4", "", "")
    assert table.view.reading.question and len(table.view.record.moves) == 4
    table.wait(20_000)
    assert len(table.view.record.moves) == 5 and [one.ply for one in table.view.reading.guesses] == [5]


def test_a_pawn_that_is_never_felt_leaves_the_start_in_doubt_on_a_board_that_feels_all_else():
    table = MockTable(switches=OPENING & ~squares("h7"))
    opening = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7 c4 c6"
    table.wait(5000)
    for move in f"{opening} cxb5 axb5 Nc3 Bb7 Bg5 b4 Nb1 Re8".split():
        table.play(move)
        table.wait(3000)
    assert len(table.view.record.moves) == 30 and not table.view.reading.in_step


def test_a_likely_capture_with_no_blink_is_shown_and_not_asked_about_where_those_are_usual():
    table = calm("e4 e5 Nf3 Nc6 d4")
    steps(table, "-e5", "-f3", "-g8 +f6", "-d4")
    table.wait(1000)
    assert table.moves.endswith("exd4 Nxd4 Nf6 Nxc6") and not table.view.reading.question


@pytest.mark.parametrize("gap", [70, 250])
def test_an_answer_holds_though_the_piece_was_felt_on_its_square_for_a_moment(gap):
    table = calm("e4 e5 d4 d5")
    steps(table, "-g1", "-a7 +a6", "+f3")
    table.touch("-f1 +e2 -e2", gap=gap)
    table.wait(3500)
    table.send(Answer(chess.Move.from_uci("f1e2")))
    table.wait(4000)
    assert table.moves.endswith("a6 Be2") and is_calm(table) and not table.view.reading.question


@pytest.mark.parametrize(("lacking", "placed"), [("g1 h1", "+g1"), ("a8 b8", "+b8")])
def test_the_last_pieces_of_a_slow_set_up_are_no_move(lacking, placed):
    table = MockTable(switches=OPENING & ~squares(lacking))
    table.wait(5000)
    steps(table, placed)
    assert not table.moves


def test_the_reader_keeps_up_with_a_fast_slide_after_unfelt_moves():
    table = MockTable(experience=Experience(landings=40, unfelt=5, captures=10, unseen=5))
    table.play("e4 e5 a4 a5 Ra3 h6", think=1000)
    for vanishing in "-g1", "-b8", "-d1", "-f8":
        table.touch(vanishing, gap=1000)
    table.touch("-a3 +b3 -b3 +b3 -b3 +c3 -c3 +c3 -c3 +d3 -d3 +d3 -d3", gap=12)
    table.touch("+e3", gap=600)
    assert table.last_move == "Re3"


def test_a_piece_that_is_straightened_long_after_an_unfelt_move_was_not_taken_by_it(table):
    table.play("e4 e5 Nf3 Nc6 d3 d6", think=4000)
    table.wait(3000)
    table.touch("-c1", gap=12_000)
    table.touch("-h7 +h7", gap=300)
    table.wait(4000)
    table.touch("-a7 +a6")
    table.wait(4000)
    assert (table.last_move, table.view.reading.mistake) == ("a6", None)


@pytest.mark.parametrize("seed", range(4))
def test_a_game_of_two_plies_that_is_swept_away_is_no_diagram(seed):
    table = Sitting(seed)
    table.play_on(2)
    for squares, occupied in (table.switches, False), (OPENING, True):
        table.wait(8000)
        for square in table.shuffled(squares):
            table.set_square(square, occupied)
            table.wait(1000)
    table.wait(3000)
    table.play("c4")
    assert [len(game.moves) for game in table.filed] == [2]
