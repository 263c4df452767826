"""The catalogues as they are heard."""

import array
import subprocess

import pytest

from boardctl import translations
from boardctl.devices import voice
from boardctl.feedback.spoken import phrases
from tests.feedback.scenes import SCENES
from tests.programs import need
from tests.speech.by_ear import Words, play_by_ear
from tests.speech.conftest import sound_output, speaker  # noqa: F401


def test_a_whole_game_against_the_computer_from_the_french_speech_alone(tmp_path, monkeypatch):
    words = Words(
        files=("Anna", "Bella", "César", "David", "Éva", "Félix", "Gustave", "Hector"),
        to="vers",
        invitation="Appuie sur Haut pour Adversaire",
        button_help="Haut et Bas",
        choices={"Nouvelle partie": "Contre l'ordinateur", "Niveau": "Débutant", "Ton camp": "Noirs"},
        move_for_white="Joue pour les Blancs",
        black_to_move="Aux Noirs de jouer",
        illegal="Coup illégal",
        back_to="Retour en",
        black_wins="Les Noirs gagnent",
    )
    record, heard = play_by_ear(tmp_path, monkeypatch, "fr", words)
    assert record.moves == heard and record.result == "0-1"


def phonemes(phrase, code):
    """espeak-ng marks a word that it reads in another voice, as in "(en)"."""
    command = [need(voice.PROGRAM), "-v", code, "-q", "-x", "--stdin"]
    return subprocess.run(command, input=phrase, capture_output=True, encoding="utf-8", check=True).stdout


def spoken(scene, code):
    face = SCENES[scene](language=code)
    return ". ".join(phrases(face.output.situation, face.now)[:2])


def test_a_fall_back_to_english_can_be_seen():
    assert "(en)" in phonemes("knight", "ru")


@pytest.mark.parametrize("scene", ["check", "illegal_move"])
@pytest.mark.parametrize("code", translations.available()[1:])
def test_a_move_and_a_message_are_said_in_the_languages_own_voice(speaker, code, scene):  # noqa: F811
    phrase = spoken(scene, code)
    assert phrase != spoken(scene, "en")
    said = phonemes(phrase, code)
    assert "(en)" not in said and said != phonemes(phrase, "en")
    voice.speak(phrase, code)
    assert sum(abs(sample) > 500 for sample in array.array("h", speaker.read_bytes())) > 10_000
