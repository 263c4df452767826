"""The case of a misread game: making one, and comparing today's reading with it."""

import json
from dataclasses import replace
from pathlib import Path

import chess
import pytest

from boardctl.archive.store import Store
from boardctl.backup.cases import parse_case, write_case
from boardctl.backup.comparing import describe, first_difference
from boardctl.backup.nameless import Nameless
from boardctl.basics import UserError
from boardctl.config import Config
from boardctl.game.commands import Fault, NamePlayers, Remark, TakeBack
from boardctl.game.edits import SetTags, Splice
from boardctl.game.replay import replay
from boardctl.game.requests import EditGame
from boardctl.game.trace import parse_trace
from boardctl.health import history
from boardctl.mock.rig import Rig
from boardctl.textfile import read_text
from tests.archive.shelf import game
from tests.process import boardctl

TESTS = Path(__file__).parents[1]
SAMPLE = TESTS / "backup/samples/case-1.json"
TAKEN, AWAY = map(chess.Move.from_uci, ("c3d5", "c3a4"))


@pytest.mark.parametrize("path", sorted((TESTS / "cases").glob("[!.]*")), ids=lambda path: path.name)
def test_a_case_that_was_sent_in_is_read_as_it_was_played(path):
    case = parse_case(read_text(path, 2**23), path.name)
    assert not (difference := first_difference(case)), describe(case, difference)


def edit(rig, change):
    revision = rig.view.record.revision
    rig.send(EditGame(rig.view.record.key, change))
    rig.wait_for(lambda view: view.record.revision > revision)


def case_of(folder):
    text = write_case(Store(folder), Config(), 1)
    return text, parse_case(text, "case")


def test_a_correction_in_mid_game_and_a_restart_hide_no_fault_and_leak_no_name(tmp_path):
    with Rig(tmp_path) as rig:
        rig.send(NamePlayers("Zoë Private", "Ben Private"))
        rig.play("e4 d5 Nc3 Nf6 Nxd5")
        edit(rig, Splice(4, (TAKEN,), (AWAY,)))
        edit(rig, SetTags((("Site", "Private Road"),)))
        rig.send(Remark(rig.view.record.moves, "Well done, Private"))
        rig.send(Fault("engine", "/home/private/engine is missing"))
        rig.play("h6")
    with Rig(tmp_path, board=rig.board) as rig:
        rig.play("a3")
    text, case = case_of(tmp_path)
    assert "private" not in text.lower() and Store(tmp_path).get(1).record.key not in text
    assert len(case.traces) == 2 and case.truth.moves == game("e4 d5 Nc3 Nf6 Na4 h6 a3").moves
    found = first_difference(case)
    assert (found.ply, found.read, found.true, found.trace) == (5, TAKEN, AWAY, 1)


def test_a_takeback_before_a_restart_is_no_misreading(tmp_path):
    with Rig(tmp_path) as rig:
        rig.play("e4 e5 Nf3")
        rig.wait(9000)
    with Rig(tmp_path, board=rig.board) as rig:
        rig.wait(9000)
        rig.send(TakeBack())
        rig.touch("-f3 +g1")
        rig.play("Bc4")
    _, case = case_of(tmp_path)
    assert case.truth.moves == game("e4 e5 Bc4").moves and not first_difference(case)


@pytest.mark.parametrize(("truth", "ply"), [("e4 e5 Nf3", 3), ("e4", 2)])
def test_a_move_too_few_or_too_many(tmp_path, truth, ply):
    with Rig(tmp_path) as rig:
        rig.play("e4 e5")
    case = replace(case_of(tmp_path)[1], truth=game(truth))
    assert first_difference(case).ply == ply and "no move" in describe(case, first_difference(case))


@pytest.mark.parametrize("path", sorted(TESTS.glob("game/samples/*.trace")), ids=lambda path: path.stem)
def test_a_trace_replays_the_same_without_its_names(path):
    named = parse_trace(path.read_text(), "named")
    text = "\n".join(Nameless().lines(named))
    before, after = replay(named), replay(parse_trace(text, "nameless"))
    assert (before.events, before.in_step) == (after.events, after.in_step)
    assert [(one.moves, one.result, one.times) for one in before.games] == [
        (one.moves, one.result, one.times) for one in after.games
    ]
    assert not [word for word in ("Rival", "game0001", "1510", "Tea", "Ann") if word in text]


def test_replay_takes_the_first_format():
    assert (
        boardctl("replay", SAMPLE)
        .stdout.splitlines()[0]
        .endswith("it has 3. Nxd5, and the players made 3. Na4.")
    )
    assert parse_case(SAMPLE.read_text(), "").health == history.load(TESTS / "health/samples").games != ()
    report = json.loads(boardctl("replay", "--json", SAMPLE).stdout)
    assert report["difference"] == {"ply": 5, "read": "c3d5", "true": "c3a4"}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"boardctl_case": 2}, "newer boardctl"),
        ({"boardctl_case": None}, "not a case"),
        ({"truth": {"key": "", "moves": ["e2e5"]}}, "truth: ply 1, e2e5, is not legal"),
        ({"truth": {"key": "", "fen": "x"}}, "truth: "),
        ({"health": ["x"]}, "health: x"),
        ({"traces": []}, "there are none"),
        ({"traces": [["boardctl-trace 1", "0 lift z9"]]}, "trace 1, line 2"),
    ],
)
def test_a_bad_case(change, words):
    with pytest.raises(UserError, match=words):
        parse_case(json.dumps(json.loads(SAMPLE.read_text()) | change), "case")
    with pytest.raises(UserError, match="cut short"):
        parse_case(SAMPLE.read_text()[:-40], "case")
