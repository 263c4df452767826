import random
from collections import Counter

import chess
import pytest

from boardctl.archive.store import Store
from boardctl.coach import adapting
from boardctl.coach.levels import LEVELS
from boardctl.game import requests as ask
from boardctl.game.commands import NamePlayers, Resign


@pytest.mark.parametrize(
    ("games", "strength"),
    [
        ([], 2),
        ([(None, 1)] * 3, 5),
        ([(None, 1)] * 3 + [(None, 0), (None, 1)], 4.8),
        ([(None, 0)] * 9, 1),
        ([(None, 1)] * 20, 8),
        ([(None, 0.5)], 2),
        ([(6, 1)], 7),
        ([(8, 0), (8, 0)], 2),
    ],
)
def test_the_strength_follows_the_results(games, strength):
    assert adapting.strength_after(games) == pytest.approx(strength)


def test_between_two_levels_each_makes_its_share_of_the_moves():
    dice = random.Random(1)
    made = Counter(adapting.level_for_a_move(3.25, dice) for _ in range(1000))
    assert made.keys() == {LEVELS[2], LEVELS[3]} and 200 < made[LEVELS[3]] < 300
    assert adapting.level_for_a_move(len(LEVELS), dice) is LEVELS[-1]


def test_each_named_player_meets_the_level_of_their_own_stored_results(open_rig, tmp_path):
    def game(name):
        rig.ask(ask.PlayEngine(None, chess.WHITE))
        rig.follow_lights()
        rig.send(NamePlayers(name, "Computer"))
        rig.move("e4")
        rig.obey()
        said = rig.said
        rig.send(Resign(chess.WHITE))
        rig.app.flush()
        return said

    rig = open_rig()
    assert "at level 2." in game("Ann")
    assert "at level 1." in game("ann")
    assert "at level 2." in game("Bob")
    for game_id in 1, 2:
        Store(tmp_path).correct_result(game_id, "1-0")
    assert "at level 4." in game("Ann")
