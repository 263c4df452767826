"""Games that end with a word or an ignored flag, results in doubt, and which game was the last."""

import stat
from dataclasses import replace

import chess
import pytest
from click.testing import CliRunner

from boardctl.archive import history
from boardctl.archive.store import Store
from boardctl.basics import UserError
from boardctl.cli import main
from boardctl.game import commands as do
from boardctl.game import partners
from boardctl.game.allowed import refusal
from boardctl.game.household import Household
from boardctl.game.rated import why_unrated
from boardctl.game.record import Partner
from boardctl.game.requests import SetResult
from boardctl.mock.table import MockTable, touches_for
from boardctl.rules.ending import Reason
from tests.evening.family import ITALIAN, SCHOLARS_MATE

LEGALS_MATE = "Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1 Bxf7+ Ke7 Nd5#"
WORD = "e4 e5 Bc4 Nc6 Qh5 g6 Qf3 Nf6"


def play_unheeded(players, board, moves):
    """The view stays at a fallen flag, so the hands follow a board of their own."""
    for san in moves.split():
        move = board.parse_san(san)
        for square, occupied in touches_for(board, move):
            players.set_square(square, occupied)
            players.wait(700)
        board.push(move)


def ignore_flag(players, moves=LEGALS_MATE):
    players.play("e4 e5")
    players.wait(70_000)
    play_unheeded(players, players.view.board.copy(), moves)


def go_over(players, tried):
    """After `WORD`, back to where Black played g6."""
    players.play(WORD, think=3000)
    players.wait(40_000)
    players.touch("-f6 +g8 -f3 +h5 -g6 +g7", gap=1200)
    players.wait(3000)
    players.play(tried, think=3000)
    players.wait(6000)


def test_an_ignored_flag_gives_way_to_the_game_and_one_press_restores_it(switch_on, tmp_path):
    rig = switch_on(clock="1+0")
    rig.sit_down()
    ignore_flag(rig)
    rig.look("flag-ignored", "White wins", "A flag was ignored")
    (game,) = rig.stored(tmp_path)
    assert (len(game.moves), game.result, game.control, why_unrated(game)) == (13, "1-0", "", "")
    rig.choose("Flag")
    rig.put_away()
    (game,) = rig.stored(tmp_path)
    assert (len(game.moves), game.reason, game.control, len(game.times)) == (2, Reason.FLAG, "1+0", 2)
    assert [(len(line.moves), line.result) for line in game.variations] == [(11, "1-0")]


@pytest.mark.parametrize(("plies", "strict", "stored"), [(9, False, 2), (10, False, 12), (11, True, 2)])
def test_a_flag_stands_for_nine_plies_and_in_a_strict_game(plies, strict, stored):
    table = MockTable(clock="1+0", strict=strict)
    ignore_flag(table, " ".join(LEGALS_MATE.split()[:plies]))
    assert len(table.table.stored_record().moves) == stored


def test_the_lights_stay_awake_while_play_goes_on_after_a_flag(switch_on):
    rig = switch_on(clock="1+0")
    ignore_flag(rig, "")
    board = rig.view.board.copy()
    for san in "Nf3", "d6", "Bc4":
        rig.wait(120_000)
        play_unheeded(rig, board, san)
    assert "Game over" in rig.words


def test_a_tried_line_that_mates_is_not_the_result_unless_the_players_say_so(switch_on, tmp_path):
    rig = switch_on(clock="10+0")
    go_over(rig, "Nf6 Qxf7#")
    rig.look("word-then-mate", "Which result counts?", "First: No result")
    rig = switch_on()
    rig.put_away()
    (game,) = rig.stored(tmp_path)
    assert (len(game.moves), len(game.times), game.result) == (8, 8, "*")
    rig.look("where", "Where did it end?", "Move 4, stopped", "Move 4, 1-0")
    rig.choose("Move 4, 1-0")
    (game,) = rig.stored(tmp_path)
    assert (len(game.moves), game.result, len(game.other.times)) == (7, "1-0", 8)


def test_after_other_lines_the_board_asks_where_it_ended_and_then_who_won(switch_on, tmp_path):
    rig = switch_on(clock="10+0")
    go_over(rig, "Qe7 d3 d6 Nc3")
    rig.put_away()
    rig.choose("Move 4, stopped")
    rig.look("where-then-who", "Who won?")
    rig.choose("White")
    (game,) = rig.stored(tmp_path)
    assert (len(game.moves), len(game.times), game.result) == (8, 8, "1-0")
    assert [len(line.moves) for line in game.variations] == [4]


def test_a_later_line_that_goes_on_at_length_is_the_game():
    table = MockTable()
    go_over(table, "Qe7 d3 d6 Nc3 Be6 Bb3 a6 a3 b6 h3")
    table.arrange()
    assert [(len(game.moves), game.other) for game in table.filed] == [(15, None)]


@pytest.mark.parametrize("restart", [False, True])
def test_a_game_goes_on_after_a_mate_was_only_shown(switch_on, tmp_path, restart):
    rig = switch_on()
    go_over(rig, "Nf6 Qxf7#")
    rig.touch("-f7 +h5 +f7 -f6 +g8", gap=1200)
    rig.play("g6 Qf3 Nf6", think=3000)
    rig = switch_on() if restart else rig
    rig.play("Ne2 d6", think=3000)
    rig.put_away()
    assert [(len(game.moves), game.result) for game in rig.stored(tmp_path)] == [(10, "*")]


def test_a_prompt_takeback_is_part_of_play():
    table = MockTable()
    table.play("e4 e5 Bc4 Nc6 Qh5 g6", think=3000)
    table.wait(4000)
    table.touch("-g6 +g7", gap=1200)
    table.play("Nf6 Qxf7#", think=3000)
    table.arrange()
    assert [(len(game.moves), game.result) for game in table.filed] == [(7, "1-0")]


def test_a_mate_that_is_taken_back_while_the_power_is_off_makes_no_second_game(switch_on, tmp_path):
    rig = switch_on()
    rig.play("f3 e5 g4 Qh4#")
    rig.close()
    rig.board.set_switches(rig.switches ^ chess.BB_H4 ^ chess.BB_D8)
    for _ in range(2):
        rig = switch_on()
        rig.wait(8000)
    assert [game.result for game in rig.stored(tmp_path)] == ["0-1"]


def overnight_flag(rig):
    rig.send(do.ChangeSetting("clock", "1+0"))
    rig.play(ITALIAN)
    rig.wait(70_000)


def kings_at_once(rig):
    rig.play("e3")
    rig.touch("-e1 -e8 +e4 +d5")
    rig.wait(6000)


def from_a_book(rig):
    rig.play(SCHOLARS_MATE)
    rig.put_away()
    rig.play(SCHOLARS_MATE)


@pytest.mark.parametrize("play", [overnight_flag, kings_at_once, from_a_book])
def test_a_result_in_doubt_is_rated_only_once_it_is_confirmed(switch_on, tmp_path, play):
    rig, store = switch_on(), Store(tmp_path)
    rig.sit_down()
    play(rig)
    rig.look(play.__name__, "Confirm it")
    rig.app.flush()
    assert "nobody has confirmed" in store.last_played().unrated == store.games()[0].unrated
    rig.choose("Confirm")
    rig.app.flush()
    assert store.last_played().unrated == store.games()[0].unrated == ""


def test_nobody_can_say_that_the_computer_resigned():
    table = MockTable()
    table.play("e4 e5")
    computer = Partner(partners.ENGINE, "Computer", frozenset({chess.BLACK}), "1")
    game = replace(table.view.record, key="old", partner=computer, filed=True)
    view = replace(table.view, household=Household(games=(game,)))
    possible = [one for one in ("1-0", "0-1", "1/2-1/2", "*") if not refusal(view, SetResult("old", one), 0)]
    assert possible == ["0-1", "*"]


@pytest.mark.parametrize(("control", "seconds"), [("1b5", 65), ("0d10", 10), ("0+5", 5)])
@pytest.mark.parametrize("late", [False, True])
def test_the_time_for_a_first_move(control, seconds, late):
    table = MockTable(clock=control)
    table.play("e4")
    table.wait(seconds * 1000 - 1500 + 2000 * late)
    table.touch("-e7 +e5")
    assert table.view.record.result == ("1-0" if late else "*")


def test_no_time_at_all_is_refused():
    with pytest.raises(UserError, match="not a time control"):
        MockTable(clock="0+0")


@pytest.fixture
def taken_up(switch_on):
    """Game 1 was shelved, game 2 ended in mate, and game 1 was then played on."""
    rig = switch_on()
    rig.sit_down("Zed", "Yan")
    rig.play(ITALIAN)
    rig.put_away()
    rig.choose("Later", "Clear", "Yes")
    rig.play(SCHOLARS_MATE)
    rig.put_away()
    rig.choose("Menu", "Past games", "Zed v Yan", "Play on", "Yes")
    rig.set_up()
    rig.play("cxd4")
    rig.put_away()
    rig.close()


def test_the_last_game_is_the_one_last_played(taken_up, tmp_path):
    CliRunner().invoke(main, ["result", "black", "--data-dir", str(tmp_path)])
    assert [game.record.result for game in Store(tmp_path).all()] == ["0-1", "1-0"]


def test_a_deleted_game_is_in_no_file_once_its_hour_is_up(monkeypatch, taken_up, tmp_path):
    (tmp_path / "traces" / "older.trace").write_text('1.0 take-up {"record": {"moves": ["c2c3"]}}\n')

    def holding():
        texts = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
        return [path.name for path, text in texts.items() if b"Zed" in text or b"c2c3" in text]

    assert holding()
    monkeypatch.setattr(history, "BIN_SECONDS", 0)
    Store(tmp_path).delete(1)
    Store(tmp_path).empty_bin()
    assert holding() == []
    assert Store(tmp_path).trace_path(Store(tmp_path).get(2).record.key).exists()


@pytest.mark.parametrize(("before", "after"), [(0o755, 0o700), (0o2775, 0o2770)])
def test_the_data_folder_is_closed_to_other_users(switch_on, tmp_path, before, after):
    tmp_path.chmod(before)
    switch_on()
    assert stat.S_IMODE(tmp_path.stat().st_mode) == after
