"""The plug is pulled, and the board starts again. All in simulated time."""

import shutil
from dataclasses import replace

import chess
import pytest

from boardctl.archive.store import Store
from boardctl.basics import Button
from boardctl.config import Config
from boardctl.game.commands import Answer, ChangeSetting, NamePlayers, NewGame, Resume, TurnBoard
from boardctl.game.settings import Settings
from boardctl.game.view import Phase
from boardctl.mock.board import MockBoard
from boardctl.mock.ports import PIECES_FILE
from boardctl.mock.rig import Rig
from boardctl.reading.ply import Ply
from boardctl.rules.squares import OPENING
from boardctl.runtime.assembly import assemble


@pytest.fixture
def rigs():
    opened = []
    yield opened
    for rig in opened:
        rig.close()


@pytest.fixture
def start(tmp_path, rigs):
    def start(switches=OPENING, config=None, folder=tmp_path / "0", **settings):
        board = MockBoard(config or Config())
        board.set_switches(switches)
        rigs.append(Rig(folder, config, board, **settings))
        return rigs[-1]

    return start


@pytest.fixture
def pull_plug(tmp_path, rigs, start):
    """Starts again from what was on the disk, with no chance to tidy up."""

    def pull_plug(switches=None, config=None):
        rig, folder = rigs[-1], tmp_path / str(len(rigs))
        rig.app.flush()
        shutil.copytree(tmp_path / str(len(rigs) - 1), folder)
        return start(rig.switches if switches is None else switches, config, folder)

    return pull_plug


def lit(rig):
    return {chess.square_name(square) for square, colour in enumerate(rig.board.leds) if any(colour)}


def lit_at_some_time(rig):
    """Cues blink."""
    seen = set()
    for _ in range(20):
        rig.wait(100)
        seen |= lit(rig)
    return seen


def test_the_game_resumes_paused_until_the_next_move(start, pull_plug):
    before = start(clock="3+2")
    before.send(NamePlayers("Zoë", "李"))
    before.play("e4 e5 Nf3")
    before.wait(9000)
    rig = pull_plug()
    rig.wait(600_000)
    assert rig.view.paused
    assert (rig.moves, rig.view.record.white, rig.view.record.black) == ("e4 e5 Nf3", "Zoë", "李")
    for color in chess.COLORS:
        assert rig.view.clock.left(color, rig.now) == pytest.approx(
            before.view.clock.left(color, before.now), abs=1
        )
    rig.play("Nc6")
    assert rig.view.clock.running == chess.WHITE
    assert rig.view.record.times[:3] == before.view.record.times


def test_a_button_starts_the_clock_again(start, pull_plug):
    start(clock="5").play("e4")
    rig = pull_plug()
    rig.press(Button.BACK)
    assert rig.view.clock.running == chess.BLACK


def test_a_piece_that_was_in_the_air_is_led_back(start, pull_plug):
    before = start(clock="5")
    before.play("e4 e5")
    before.touch("-g1")
    rig = pull_plug(before.switches | chess.BB_H5)
    assert rig.view.phase is Phase.SETUP
    assert lit_at_some_time(rig) == {"g1", "h5"}
    rig.touch("-h5 +g1")
    rig.play("Nf3")
    assert rig.moves == "e4 e5 Nf3"


def test_the_clock_waits_for_the_pieces_even_if_it_is_resumed(start, pull_plug):
    before = start(clock="5")
    before.play("e4 e5")
    rig = pull_plug(before.switches & ~chess.BB_G1)
    rig.send(Resume())
    assert rig.view.clock.running is None
    rig.touch("+g1")
    rig.wait(1000)
    assert rig.view.clock.running == chess.WHITE


def test_pieces_in_the_opening_position_start_a_new_game(start, pull_plug, tmp_path):
    start().play("e4 e5 Nf3")
    rig = pull_plug(OPENING)
    rig.play("d4")
    rig.app.flush()
    games = [game.record for game in Store(tmp_path / "1").all()]
    assert [(len(game.moves), game.result, game.filed) for game in games] == [(3, "*", True), (1, "*", False)]


def test_a_finished_game_is_not_resumed_or_stored_twice(start, pull_plug, tmp_path):
    start().play("f3 e5 g4 Qh4#")
    rig = pull_plug()
    assert (rig.view.phase, rig.moves) == (Phase.SETUP, "")
    rig.app.flush()
    assert [game.record.result for game in Store(tmp_path / "1").all()] == ["0-1"]


def test_nor_is_one_whose_loser_has_laid_the_king_down(start, pull_plug):
    before = start()
    before.play("f3 e5 g4 Qh4#")
    rig = pull_plug(before.switches & ~chess.BB_E1)
    rig.wait(5000)
    assert rig.moves == ""


def test_a_practice_position_is_not_caught_up_as_a_game(start, pull_plug):
    before = start()
    before.send(NewGame(practice=True))
    before.play("e4 e5 Nf3")
    for _ in range(2):
        rig = pull_plug()
        rig.wait(5000)
        assert rig.moves == ""
    rig.arrange()
    rig = pull_plug(before.switches)
    rig.wait(5000)
    assert rig.moves == "e4 e5 Nf3"


def test_an_open_question_survives(start, pull_plug):
    before = start()
    before.play("e4 d5 a3 f5")
    before.touch("-e4 -g8 +f6")
    before.wait(4000)
    rig = pull_plug()
    rig.wait(4000)
    candidates = {move.uci() for move in rig.view.reading.question.candidates}
    assert candidates == {"e4d5", "e4f5", "e4e5"}
    other = rig.view.reading.question.candidates[1]
    rig.send(Answer(other))
    assert rig.view.record.moves[4:] == (other, chess.Move.from_uci("g8f6")) and rig.view.reading.in_step


def test_a_game_that_is_being_gone_over_keeps_its_result_and_the_variation(start, pull_plug, tmp_path):
    before = start()
    before.play("f3 e5 g4 Qh4#")
    before.wait(3000)
    before.touch("-h4 +d8 -g4 +g2")
    before.play("Nc3 Nc6")
    rig = pull_plug()
    rig.play("e4")
    assert (rig.moves, rig.view.going_over) == ("f3 e5 Nc3 Nc6 e4", True)
    rig.app.flush()
    (record,) = (game.record for game in Store(tmp_path / "1").all())
    assert (len(record.moves), record.result) == (4, "0-1")
    assert [(one.ply, " ".join(map(str, one.moves))) for one in record.variations] == [(2, "b1c3 b8c6 e2e4")]


def test_yesterdays_game_is_shelved_when_the_pieces_fit_a_new_one(start, pull_plug, tmp_path):
    start().play("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6")
    rig = pull_plug(OPENING ^ chess.BB_D2 ^ chess.BB_D4 ^ chess.BB_G8 ^ chess.BB_F6)
    rig.wait(5000)
    rig.play("c4")
    rig.app.flush()
    games = [game.record for game in Store(tmp_path / "1").all()]
    assert rig.moves == "d4 Nf6 c4"
    assert [(len(game.moves), game.result, game.filed) for game in games] == [(8, "*", True), (3, "*", False)]


def test_yesterdays_game_is_shelved_though_a_piece_of_the_new_one_is_in_a_hand(start, pull_plug):
    start().play("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6")
    rig = pull_plug(OPENING ^ chess.BB_D2 ^ chess.BB_D4 ^ chess.BB_G8 ^ chess.BB_F6 ^ chess.BB_C2)
    rig.wait(5000)
    rig.touch("+c4")
    rig.wait(5000)
    rig.play("e6")
    assert rig.moves == "d4 Nf6 c4 e6"


def test_a_turned_board_resumes_turned(start, pull_plug):
    before = start()
    before.touch("-d7 +d5")
    before.play("c5 Nf3")
    rig = pull_plug()
    rig.play("d6")
    assert (rig.moves, rig.view.reading.turned) == ("e4 c5 Nf3 d6", True)


def test_a_position_that_was_set_up_is_not_forgotten_before_its_first_move(start, pull_plug):
    before = start()
    before.send(NewGame("8/8/8/4k3/8/8/8/R3K3 w - - 0 1"))
    before.set_up()
    rig = pull_plug()
    rig.play("Ra5+")
    assert rig.moves == "Ra5+"


def test_a_choice_at_the_board_stands_until_the_config_changes_it(start, pull_plug):
    start().send(ChangeSetting("brightness", 80))
    assert pull_plug().view.settings.brightness == 80
    dimmer = replace(Config(), settings=Settings(brightness=10))
    assert pull_plug(config=dimmer).view.settings.brightness == 10


def test_a_clock_given_for_one_run_is_not_remembered(start, pull_plug):
    start(clock="3+2")
    assert pull_plug().view.clock is None


def test_a_position_that_was_not_set_up_yet_is_not_resumed(start, pull_plug):
    start().send(NewGame(chess.Board.from_chess960_pos(0).fen(), chess960=True))
    assert pull_plug().view.record.fen == chess.STARTING_FEN


def test_stages_and_unequal_times_go_on_where_they_were(start, pull_plug):
    start(clock="3/1+0, 7+0 vs 2/3+0, 5+0").play("e4 e5 Nf3")
    rig = pull_plug()
    rig.play("Nc6 Bc4 Bc5")
    assert [round(ms / 60_000) for ms in rig.view.record.times] == [1, 3, 1, 8, 8, 8]


def test_nothing_is_served_before_the_pieces_have_been_seen(tmp_path):
    with Rig(tmp_path) as first:
        first.play("e4")
    MockBoard(Config(), keep=tmp_path / PIECES_FILE).set_switches(first.switches)
    config = replace(Config(), web=replace(Config().web, enabled=False))
    with assemble(config, tmp_path, {}, mock=True) as running:
        assert (running.app.view.sans, running.app.view.phase) == (("e4",), Phase.PLAYING)


def test_what_play_has_shown_of_the_board_outlasts_a_restart(start, pull_plug):
    rig = start()
    rig.play("e4 e5", think=3000)
    for touches in "-g1", "-b8 +c6", "+f3":
        rig.touch(touches)
        rig.wait(3000)
    rig.play("Bc4 Bc5 d3 d6 Nc3 Nf6", think=3000)
    rig = pull_plug(OPENING)
    rig.play("d4 d5", think=3000)
    rig.wait(3000)
    rig.touch("-g1", gap=3500)
    assert rig.view.reading.question


def test_a_game_goes_on_after_its_sides_were_swapped(start, pull_plug):
    rig = start()
    rig.play("Nh3 Na6 Rg1 e5 f4")
    rig.send(TurnBoard())
    record = rig.view.record
    for guess in record.guesses:
        board = record.board(guess.ply - 1)
        assert all(map(board.is_legal, guess.alternatives))
    rig = pull_plug()
    assert (rig.view.record.moves, rig.view.phase) == (record.moves, Phase.PLAYING)


def test_a_stored_guess_that_moves_no_piece_does_not_stop_the_start(start, pull_plug, monkeypatch):
    monkeypatch.setattr(Ply, "playable", lambda *_: (chess.Move.from_uci("e4e5"),))  # as it was once stored
    rig = start()
    rig.play("Nh3 Na6 Rg1 e5 f4")
    rig.send(TurnBoard())
    rig.app.flush()
    monkeypatch.undo()
    moves = rig.moves
    assert rig.view.record.guesses[0].alternatives
    rig = pull_plug()
    rig.wait(5000)
    assert rig.moves == moves and not any(guess.alternatives for guess in rig.view.record.guesses)
