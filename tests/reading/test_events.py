"""Every kind of event earns its place: some scene is read right with it, and wrong without it."""

import pytest

from boardctl.mock.table import MockTable
from boardctl.reading.events import Event
from boardctl.reading.story import Story
from tests.reading.test_departures import carry, outage


def filed_plies(table):
    return [len(game.moves) for game in table.filed]


def an_opening_is_played(table):
    carry(table, "e2e4 e7e5 g1f3")
    return table.moves == "e4 e5 Nf3"


def a_knight_goes_straight_ahead_and_play_goes_on(table):
    carry(table, "e2e4 e7e5 g1g3 b8c6 d2d3")
    return table.moves == "e4 e5 Ng1-g3 Nc6 d3"


def a_knight_is_put_down_and_then_moved_elsewhere(table):
    carry(table, "e2e4 e7e5 g1f3 f3h3")
    return table.moves == "e4 e5 Nh3"


def a_taken_pawn_is_stood_at_the_edge(table):
    carry(table, "e2e4 d7d5 e4d5")
    table.touch("+h5", gap=30_000)
    return table.moves == "e4 d5 exd5"


def tidying_up_begins_with_what_could_be_moves(table):
    carry(table, "e2e4 e7e5 g1f3 b8c6")
    table.wait(4000)
    carry(table, "f3g1 c6b8 e4e2 e5e7")
    return filed_plies(table) == [4]


def three_moves_are_undone_in_no_order(table):
    carry(table, "e2e4 e7e5 g1f3 b8c6 f1c4")
    table.touch("-f3 -c6 -c4 +b8 +g1 +f1")
    table.wait(4000)
    return table.moves == "e4 e5"


def a_short_game_is_put_away(table):
    carry(table, "d2d4 g8f6 d4d5", gap=3000)
    table.touch("-f6 +g8 -d5 +d2")
    table.wait(4000)
    return filed_plies(table) == [3]


def the_kings_show_a_win(table):
    carry(table, "g1f3 g8f6")
    table.touch("-e1 +e4 -e8 +d5")
    table.wait(4000)
    return (table.moves, table.view.record.result) == ("Nf3 Nf6", "1-0")


def white_gives_the_odds_of_a_queen(table):
    table.touch("-d1", gap=4000)
    carry(table, "e2e4 e7e5")
    return table.moves == "e4 e5" and "/RNB1KBNR " in table.view.record.fen


def two_moves_are_made_while_the_switches_fail(table):
    carry(table, "e2e4 e7e5")
    outage(table, "g1f3 b8c6")
    return table.moves == "e4 e5 Nf3 Nc6"


SCENES = {
    Event.MOVE: an_opening_is_played,
    Event.ILLEGAL: a_knight_goes_straight_ahead_and_play_goes_on,
    Event.RETAKE: a_knight_is_put_down_and_then_moved_elsewhere,
    Event.PARK: a_taken_pawn_is_stood_at_the_edge,
    Event.REARRANGE: tidying_up_begins_with_what_could_be_moves,
    Event.GO_BACK: three_moves_are_undone_in_no_order,
    Event.SET_UP: a_short_game_is_put_away,
    Event.SIGNAL: the_kings_show_a_win,
    Event.START: white_gives_the_odds_of_a_queen,
    Event.CATCH_UP: two_moves_are_made_while_the_switches_fail,
}


def turn_off(kind, monkeypatch):
    """From now on, an event of that kind costs more than any story can bear."""
    after = Story.after

    def dearer(story, event, cost=0, line=None):
        return after(story, event, cost + 1000 * (event is kind), line)

    monkeypatch.setattr(Story, "after", dearer)


def is_read_right(scene, table):
    return scene(table) and table.view.reading.in_step


@pytest.mark.parametrize("kind", Event, ids=lambda kind: kind.name)
def test_a_scene_is_read_right_only_with_its_kind_of_event(kind, monkeypatch):
    assert is_read_right(SCENES[kind], MockTable())
    table = MockTable()
    turn_off(kind, monkeypatch)
    assert not is_read_right(SCENES[kind], table)
