"""Players whose pieces land off centre, and who put one right only when the board asks.

They know their own game. Of the board they see the lights and the display, and nothing else.
"""

import random
import re
from dataclasses import replace

import chess

from boardctl.basics import Button
from boardctl.feedback.display.layout import Card, Play, Promotion, Rows
from boardctl.feedback.presenter import Presenter
from boardctl.reading.experience import NO_EXPERIENCE
from tests.simulation.hands import Hands
from tests.simulation.obedient import named_pieces
from tests.simulation.presented import PresentedTable

GLANCE_MS = (600, 1600)  # from one look at the board to the next
REACTION_MS = (500, 1500)
SETTING_UP_MS, LINGERING_MS = 8000, 45_000  # before the game and after it
MOST_TRIES = 3  # for one request; then they play on
REMEMBERED_PLIES = 8


class NudgingPlayers:
    """`requests` counts those that they saw after the first move, each once however often they tried."""

    def __init__(self, habits, build, seed, experience=NO_EXPERIENCE):
        self.hands = Hands(replace(habits, notices=0, checks_set_up=0), build, seed)
        self.table = PresentedTable(Presenter(), switches=self.hands.first_switches, experience=experience)
        self.requests = self.nudges = 0
        self._rng = random.Random(f"glances/{seed}")
        self._fed = 0  # of the hands' touches
        self._arrived = {}  # for each piece that has moved, by its square: the ply, and where it came from
        self._request, self._tries = None, 0
        self._promotion = None  # a piece that they have yet to choose on the buttons

    def play(self, moves):
        hands = self.hands
        self.watch(SETTING_UP_MS)
        for move in moves:
            ms, share = hands.draw(hands.habits.think_ms), self._rng.random()
            self.watch(ms * share)
            hands.fidget()
            self.watch(ms * (1 - share))
            self.make(move)
        self.watch(LINGERING_MS)

    def make(self, move):
        ply = self.hands.make(move)
        for landing in reversed(ply.landings):
            self._arrived.pop(landing.square, None)
            self._arrived[landing.square] = len(self.hands.plies), move.from_square
        self._promotion = None if move.promotion == chess.QUEEN else move.promotion
        self._feed()

    def watch(self, ms):
        """They glance at the board now and then. Doing as it asks adds to the time."""
        while (gap := self._rng.uniform(*GLANCE_MS)) < ms:
            ms -= gap
            self._wait(gap)
            while self._glance():
                self._wait(self._rng.uniform(*GLANCE_MS))
        self._wait(ms)

    def _glance(self):
        """Whether they did anything."""
        body, frame = self.table.output.layout.body, self.table.output.frame
        if isinstance(body, Promotion) and self._promotion:
            self._press(list(Button)[body.pieces.lower().index(chess.piece_symbol(self._promotion))])
            self._promotion = None
            return True
        words = _words(body)
        if words.startswith("Check the pieces") and self._confirm(words):
            return True
        if words.startswith("Which move?"):
            return self._pick()
        if kind := re.search(r"Centre (?:the )?(\w+)", words):
            square = self._piece_meant(kind[1], words, frame)
        elif not (isinstance(body, Card) and (square := self._piece_missed(words, frame)) is not None):
            self._request = None
            return False
        request = square, self._arrived.get(square)
        if request != self._request:
            self._request, self._tries = request, 0
            self.requests += bool(self.hands.plies)
        if square is None or self._tries == MOST_TRIES:
            return False
        self._wait(self._rng.uniform(*REACTION_MS))
        self.hands.replace(square) if "lift" in words.lower() else self.hands.centre(square)
        self._tries += 1
        self.nudges += bool(self.hands.plies)
        self._feed()
        return True

    def _pick(self):
        """They choose a move that they remember making, or else close the request."""
        self.requests += 1
        self._wait(self._rng.uniform(*REACTION_MS))
        self._press_labelled("Pick")
        rows = self.table.output.layout.body
        if not isinstance(rows, Rows):
            return True
        paths = [path.replace("→", "") for _, path in rows.rows]
        recent = [ply.move.uci()[:4] for ply in self.hands.plies[-REMEMBERED_PLIES:]]
        if made := [move for move in recent if move in paths]:
            for button in [Button.DOWN] * ((paths.index(made[-1]) - rows.cursor) % len(paths)) + [Button.OK]:
                self._press(button)
            return True
        self._press(Button.BACK)
        self._press_labelled("Close")
        return False

    def _confirm(self, words):
        """Whether they could say that the pieces stand as the card has them."""
        right = all(self.hands.board.piece_at(at) == piece for at, piece in named_pieces(words).items())
        return right and self._press_labelled("All right")

    def _piece_meant(self, kind, words, frame):
        """One of that kind from a white square; failing that, on a likely one, or the last moved."""
        board = self.hands.board
        fitting = board.occupied
        if kind in chess.PIECE_NAMES:
            piece = chess.PIECE_NAMES.index(kind)
            fitting = board.pieces_mask(piece, chess.WHITE) | board.pieces_mask(piece, chess.BLACK)
        likely = _lit(frame, lambda red, green, blue: red > green > blue) | _named(words)
        white = _lit(frame, lambda red, green, blue: red == green == blue > 0)
        choices = self._gone_from(white), white, *(() if white else (likely, self._gone_from(chess.BB_ALL)))
        return next((self._latest(squares & fitting) for squares in choices if squares & fitting), None)

    def _piece_missed(self, words, frame):
        """A card may ask for a piece on a square where it already stands, or which it has rightly left."""
        if words.startswith("Missing piece"):
            return next(chess.scan_forward(_named(words) & self.hands.board.occupied), None)
        if not re.match(r"Set up|Put back|Still in hand|Illegal move|Resign\?|Castling", words):
            return None
        wanted, occupied = _lit(frame, lambda red, _, blue: blue > red), self.hands.board.occupied
        squares = (wanted or _named(words)) & occupied or self._gone_from(wanted | _named(words)) & occupied
        return self._latest(squares) if squares else None

    def _gone_from(self, origins):
        """Where the pieces stand that lately left these squares."""
        oldest = len(self.hands.plies) - REMEMBERED_PLIES
        return sum(
            1 << at for at, (ply, origin) in self._arrived.items() if ply > oldest and origins >> origin & 1
        )

    def _latest(self, squares):
        moved = [square for square in self._arrived if squares >> square & 1]
        return moved[-1] if moved else chess.lsb(squares)

    def _press_labelled(self, label):
        buttons = [button for button, text in self.table.output.layout.keys if text == label]
        for button in buttons:
            self._press(button)
        return bool(buttons)

    def _press(self, button):
        self.table.press(button)
        self.hands.wait(self.table.now - self.hands.now)

    def _wait(self, ms):
        self.hands.wait(ms)
        self._feed()

    def _feed(self):
        """The table catches up with the hands."""
        table, touches = self.table, self.hands.touches
        for at, square, closed in touches[self._fed :]:
            table.wait(at - table.now)
            table.set_square(square, closed)
        self._fed = len(touches)
        table.wait(self.hands.now - table.now)


def _words(body):
    if isinstance(body, Card):
        return "\n".join([body.title, body.big, body.text])
    return body.note if isinstance(body, Play) else ""


def _named(words):
    return int(chess.SquareSet(map(chess.parse_square, re.findall(r"\b[a-h][1-8]\b", words))))


def _lit(frame, has_colour):
    return sum(1 << square for square in chess.SQUARES if has_colour(*frame[square]))
