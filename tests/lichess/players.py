"""Simulated hands that play a game against the fake server, and what came of it."""

import random
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

import chess

from boardctl.game import commands as do
from boardctl.game.online.allowed import awaited
from boardctl.game.online.status import Hold
from boardctl.game.online.sure import SHORT_WAIT_MS
from boardctl.mock.hands import STYLES, perform_one
from boardctl.mock.hands_score import invent_game
from tests.lichess.tables import OnlineTable, link

LOOK_MS = 2000  # between the player's looks at a display that has yet to take the move
LOOKS = 12


@dataclass
class Tally:
    games: int = 0
    moves: int = 0  # the player's
    wrong: list = field(default_factory=list)
    rested: int = 0  # sent from a square that the piece stood on for longer than the wait, and then left
    stuck: list = field(default_factory=list)  # games that could not go on, or that ended unlike the server's
    asked: Counter = field(default_factory=Counter)
    delays: list = field(default_factory=list)  # from the landing to the sending, where no button was pressed


class _Stop(Exception):
    pass


class Player:
    """Makes both sides' moves with all of a style's habits, and answers the display truthfully."""

    def __init__(self, table, style, seed, tally):
        self.table, self.style, self.seed, self.tally = table, style, seed, tally
        self.rng = random.Random(seed)
        self.dead = 1 << self.rng.choice(chess.SQUARES[16:48]) if style.dead_switch else 0
        self.stuck = 1 << self.rng.choice([*range(16), *range(48, 64)]) if style.stuck_switch else 0
        self.changed_at = dict.fromkeys(chess.SQUARES, 0)

    def play(self, plies):
        table = self.table
        game = table.join(self.rng.choice(chess.COLORS), clock=(10_800, 0))
        self.tally.games += 1
        try:
            while len(game.moves) < plies and game.status == "started":
                board = game.board.copy(stack=1)
                move = invent_game(board, 1, f"{self.seed} {len(game.moves)}")[0]
                if board.turn == game.color:
                    self._own(board, move)
                else:
                    self._opponents(board, move)
        except _Stop:
            pass
        if game.status == "started":
            table.server.end(game, "draw")
        table.until(lambda _: table.table.stored_record().result != "*")
        table.send(do.NewGame())
        if list(table.filed[-1].moves) != game.moves:
            self.tally.stuck.append(f"{self.seed}: stored wrongly")

    def _hands(self, board, move, stop):
        """Returns when the move landed, or None if `stop` came true before the hands were done."""
        table, began = self.table, self.table.now
        done = perform_one(board, move, self.style, f"{self.seed} {board.ply()}")
        for at, square, closed in done.touches:
            table.wait(began + at - table.now)
            if stop() and at <= done.landed[0]:
                return None
            if not (self.dead | self.stuck) >> square & 1:
                self.changed_at[square] = table.now
                table.set_square(table.view.reading.orientation.wired_square(square), closed)
        return began + done.landed[0]

    def _opponents(self, board, move):
        table, ply = self.table, len(self.table.game.moves)
        table.server.move(table.game, move.uci())
        table.until(lambda view: view.joined.plies > ply)
        self._hands(board, move, lambda: False)
        for _ in range(LOOKS):
            table.wait(LOOK_MS / 2)
            view = table.view
            if view.joined.sent:
                self._fail(self.tally.wrong, board, move, "sent on the opponent's turn")
            if len(view.record.moves) > ply or not view.in_play:
                return
            if view.cue and table.now - max(self.changed_at.values()) > LOOK_MS:
                self.tally.asked["opponent's move"] += 1
                table.send(do.ConfirmMove(view.cue))
        self._fail(self.tally.stuck, board, move, "the opponent's move was not taken")

    def _own(self, board, move):
        table, tally, pressed = self.table, self.tally, False
        tally.moves += 1
        landed = self._hands(board, move, lambda: table.view.joined.sent)
        for look in range(LOOKS):
            if not table.view.joined.sent:
                table.wait(LOOK_MS)
            if table.view.joined.sent:
                break
            pressed |= self._answer(move, impatient=look > LOOKS / 2)
        else:
            self._fail(tally.stuck, board, move, "never sent")
        sent = table.view.joined.sent
        if pressed and table.view.cue == move:  # no switch noticed it, so it is lit
            table.send(do.ConfirmMove(move))
        if sent.line[-1] == move and landed is not None:
            tally.delays += [] if pressed else [sent.at - landed]
        elif self._rested(board, sent):
            tally.rested += sent.line[-1] != move  # the player sees it go, and leaves the piece there
        else:
            table.delivered()
            self._fail(tally.wrong, board, move, f"sent {sent.line[-1]}")
        table.delivered()
        assert table.game.moves == list(sent.line)

    def _rested(self, board, sent):
        move, view = sent.line[-1], self.table.view
        wood = view.reading.orientation.game(self.table.switches)
        stands = wood >> move.to_square & 1 and not wood >> move.from_square & 1
        return (
            stands
            and not board.is_capture(move)
            and sent.at - self.changed_at[move.to_square] > SHORT_WAIT_MS - 1
        )

    def _answer(self, move, impatient):
        view, unsent = self.table.view, self.table.view.joined.unsent
        question, truth = view.reading.question, [*self.table.game.moves, move]
        if question and question.ply <= len(truth) and truth[question.ply - 1] in question.candidates:
            why, command = "question", do.Answer(truth[question.ply - 1])
        elif unsent and unsent.hold is Hold.PROMOTION and move.promotion:
            why, command = "promotion", do.Promote(move.promotion)
        elif unsent and unsent.hold and move in unsent.moves:
            why, command = unsent.hold.name.lower(), do.ConfirmMove(move)
        elif impatient and awaited(view):
            why, command = "from the menu", do.ConfirmMove(move)
        else:
            return False
        self.tally.asked[why] += 1
        self.table.send(command)
        return True

    def _fail(self, failures, board, move, what):
        failures.append(f"{self.seed}, ply {board.ply()}, {move} in {board.fen()}: {what}")
        raise _Stop


def play_games(server, data_dir, style, games, plies):
    link(data_dir, server)
    tally = Tally()
    for number in range(games):
        server.counted.clear()  # real games are far apart
        with closing(OnlineTable().connect(server, data_dir)) as table:
            Player(table, STYLES[style], f"{style} {number}", tally).play(plies)
    return tally
