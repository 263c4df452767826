"""Moves that are only the likeliest reading, as the game keeps them."""

from dataclasses import replace

import chess
import pytest

from boardctl.basics import UserError
from boardctl.game import trace
from boardctl.game.allowed import refusal
from boardctl.game.arbiter import Arbiter
from boardctl.game.commands import Answer
from boardctl.game.settings import Settings
from boardctl.game.start import Start
from boardctl.game.view import Phase, View
from boardctl.reading.report import Guess, Report, TimedMove
from tests.archive.shelf import game

uci = chess.Move.from_uci
KNIGHT = Guess(7, (uci("g5h7"),))
EARLY = Guess(3, (uci("g1h3"),))
GAME = game("e4 e5 Nf3 Nc6 Ng5 a6 Nxf7 b6", guesses=(EARLY, KNIGHT))


def report(plies=8, **fields):
    return Report(tuple(TimedMove(move, 0) for move in GAME.moves[:plies]), **fields)


def test_guesses_come_and_go_with_the_report():
    arbiter = Arbiter(game(""), 0)
    arbiter.follow(1, report(guesses=GAME.guesses))
    assert arbiter.record(1).guesses == (EARLY, KNIGHT)
    arbiter.follow(2, report(guesses=(KNIGHT,)))
    assert arbiter.record(2).guesses == (KNIGHT,)


def test_stored_guesses_wait_while_the_pieces_are_arranged_and_go_with_their_moves():
    arbiter = Arbiter(GAME, 0)
    arbiter.follow(1, report(arranging=True))
    assert arbiter.record(1).guesses == (EARLY, KNIGHT)
    arbiter.take_back(2, 2)
    assert arbiter.record(2).guesses == (EARLY,)


@pytest.mark.parametrize("after", [report(4, guesses=(EARLY,), taken_back_at=5), report(clearing=True)])
def test_guesses_outlast_a_resignation(after):
    arbiter = Arbiter(GAME, 0)
    arbiter.resign(1, chess.WHITE)
    arbiter.follow(5, after)
    assert (arbiter.record(5).moves, arbiter.record(5).guesses) == (GAME.moves, GAME.guesses)


def test_a_guess_after_the_ending_is_not_the_games():
    arbiter = Arbiter(replace(GAME, moves=GAME.moves[:6], guesses=()), 0)
    arbiter.resign(1, chess.WHITE)
    arbiter.follow(5, report(guesses=GAME.guesses))
    assert arbiter.record(5).guesses == (EARLY,)


def test_a_guess_can_be_answered_with_no_question_open():
    view = View(Phase.PLAYING, GAME, GAME.board(), reading=report(guesses=(KNIGHT,)))
    refusals = [refusal(view, Answer(uci(move)), 0) for move in ("g5f7", "g5h7", "g5e6")]
    assert refusals == ["", "", "That is not in question"]


def test_a_trace_starts_with_its_guesses_and_checks_them():
    def started(record):
        return trace.parse_trace("\n".join(trace.opening_lines(Settings(), Start(record), 0)), "t").start

    assert started(GAME).record == GAME
    for guess in Guess(9, ()), Guess(0, ()), Guess(1, (uci("e4e5"),)):
        with pytest.raises(UserError, match="line 3"):
            started(replace(GAME, guesses=(guess,)))


def test_a_move_that_is_found_while_the_pieces_are_arranged_comes_with_its_guess():
    arbiter = Arbiter(replace(GAME, moves=GAME.moves[:6], guesses=(EARLY,)), 0)
    arbiter.follow(1, report(guesses=GAME.guesses, arranging=True))
    assert arbiter.record(1).guesses == (EARLY, KNIGHT)
