import queue
import re

import pytest

from boardctl import translations
from boardctl.basics import UserError
from boardctl.feedback.spoken import phrases, speakable
from boardctl.feedback.words import pairing
from boardctl.game.commands import Fault
from boardctl.game.record import GameRecord
from boardctl.language import ENGLISH, Language, joined, move, unspoken
from boardctl.speech import Speech
from tests.coach.company import PATIENCE_S
from tests.feedback.scenes import SCENES, after
from tests.speech.by_ear import Words, play_by_ear


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (move("Nbxd7+", 23), "Black knight Bella takes David 7, check"),
        (move("R1e2", 4), "White rook 1 to Eva 2"),
        (move("O-O-O", 16), "White castles queenside"),
        (move("exd1=N#", 79), "Black pawn Eva takes David 1, becomes a knight, mate"),
        (move("Nc6-d4"), "knight Cesar 6 to David 4"),
        (joined(" · ", ["Game over", unspoken("½-½")]), "Game over"),
        (pairing(GameRecord("", white="Be4", black="[[b'Ob]]")), "Be4 against ((b'Ob]]"),
    ],
)
def test_moves_and_squares_become_words(text, words):
    assert speakable(text, ENGLISH) == words


def test_no_sign_or_bare_square_is_left_to_the_voice():
    for name, make in SCENES.items():
        face = make()
        said = " ".join(phrases(face.output.situation, face.now))
        assert said.isascii() and not re.search(r"\b[KQRBN]?x?[a-h][1-8]\b|\blit\b|\bblue\b", said), name


class Listener:
    """Each phrase lasts until the next one is asked for."""

    def __init__(self, face):
        self.face, self.faults = face, queue.SimpleQueue()
        self._begun, self._ended = queue.SimpleQueue(), queue.SimpleQueue()
        self._speaking = False
        self.speech = Speech(self.faults.put, lambda: face.now, self._say)

    def _say(self, phrase, language):
        self._begun.put(phrase)
        if trouble := self._ended.get():
            raise UserError(trouble)

    def present(self):
        self.speech.present(self.face.output.situation)

    def next(self, trouble=""):
        if self._speaking:
            self._ended.put(trouble)
        self._speaking = True
        return self._begun.get(timeout=PATIENCE_S)

    def close(self):
        self.speech.close()
        self._ended.put("")


@pytest.fixture
def listener():
    listener = Listener(after("e4 e5 Nf3", speech=True))
    listener.present()
    yield listener
    listener.close()


def test_what_has_gone_stale_is_dropped_while_the_loop_goes_on(listener):
    assert listener.next() == "White knight to Felix 3"
    for san in "Nc6", "Bb5", "a6":
        listener.face.play(san)
        listener.present()
    assert [listener.next(), listener.next()] == ["Black pawn to Anna 6", "White to move"]


def test_what_still_holds_is_said_once(listener):
    assert listener.next() == "White knight to Felix 3"
    listener.face.tell(opening="King's Knight Opening")
    listener.present()
    assert [listener.next(), listener.next()] == ["Black to move", "King's Knight Opening"]


def test_a_voice_that_fails_is_a_problem_until_it_works(listener):
    listener.next()
    listener.next("no sound output works")
    listener.face.play("Nc6")
    listener.present()
    listener.next()
    faults = [listener.faults.get(timeout=PATIENCE_S) for _ in range(2)]
    assert faults == [Fault("speech", "no sound output works"), Fault("speech")]


def test_the_voice_and_the_words_follow_the_language(monkeypatch):
    entries = {
        ("side", "White"): ("Weiß",),
        ("spoken move", "{piece} {origin} to {square}"): ("{origin} nach {square} {piece}",),
    }
    monkeypatch.setattr(translations, "load", lambda code: Language(code, entries))
    face, heard = after("e4", speech=True, language="de"), queue.SimpleQueue()
    speech = Speech(print, lambda: face.now, lambda *said: heard.put(said))
    speech.present(face.output.situation)
    assert heard.get(timeout=PATIENCE_S) == ("Weiß nach Eva 4 pawn", "de")
    speech.close()


def test_it_is_silent_until_it_is_turned_on():
    listener = Listener(after("e4"))
    listener.present()
    listener.face.choose("Menu", "Settings", "Speech")
    listener.present()
    assert [listener.next(), listener.next()] == ["Settings", "Speech: on"]
    listener.close()


def test_a_whole_game_against_the_computer_from_the_spoken_text_alone(tmp_path, monkeypatch):
    words = Words(
        files=("Anna", "Bella", "Cesar", "David", "Eva", "Felix", "Gustav", "Hector"),
        to="to",
        invitation="Press Up for Opponent",
        button_help="Up and Down",
        choices={"New game": "Play the board", "Level": "First games", "You play": "Black"},
        move_for_white="Move for White",
        black_to_move="Black to move",
        illegal="Illegal move",
        back_to="Back to",
        black_wins="Black wins",
    )
    record, heard = play_by_ear(tmp_path, monkeypatch, "en", words)
    assert record.moves == heard and record.result == "0-1"
