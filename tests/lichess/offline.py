"""A joined game with no network: the test speaks for the server."""

from dataclasses import replace

import chess

from boardctl.game import commands as do
from boardctl.game.online.status import Online
from boardctl.game.record import GameRecord, Partner
from tests.feedback.face import Face


class Joined(Face):
    def __init__(self, fen=chess.STARTING_FEN, color=chess.WHITE, extras=None, control="15+10", **options):
        super().__init__(fen, extras={"online": Online("player")} | (extras or {}), **options)
        names = ("Player", "Rival") if color else ("Rival", "Player")
        partner = Partner("lichess", "Rival", frozenset({not color}), "game0001")
        record = GameRecord("lichess-game0001", fen, control=control, white=names[0], black=names[1])
        self.send(
            do.JoinGame(replace(record, partner=partner, link="http://x/game0001", ratings=(1510, 1620)))
        )
        self.set_up()
        self.color = color
        self.has("")

    @property
    def sent(self):
        return self.view.joined.sent and self.view.joined.sent.line[-1].uci()

    def has(self, moves, **more):
        """The server has these moves."""
        self.official, board = moves, self.view.record.start()
        line = tuple(board.push_san(san) for san in moves.split())
        self.send(do.ServerState(self.view.record.key, line, (840_000, 870_000), len(line) > 1, **more))
        return self

    def after(self, moves):
        for san in moves.split():
            self.has(f"{self.official} {san}").play(san)
        return self

    def online(self, **changes):
        self.tell(online=replace(self.view.online, **changes))
        return self
