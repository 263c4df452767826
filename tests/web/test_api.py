import io
import re
from pathlib import Path

import chess
import chess.pgn
import pytest

from boardctl.basics import UserError
from boardctl.game.requests import PlayEngine, PlayOn, RetryMove, StoredPosition
from boardctl.web import limits
from boardctl.web.commands import COMMANDS
from tests.web.shelf import keep, record

ROOT = Path(__file__).parents[2]


def test_state_before_the_first_move(served):
    state = served.get("/api/state").json
    promised = {"fen": chess.STARTING_FEN, "moves": [], "result": "*", "in_step": True, "clock": None}
    assert {name: state[name] for name in promised} == promised


def test_state_follows_the_game_and_its_clock(serve):
    served = serve(clock="5+0")
    assert served.get("/api/state").json["clock"]["running"] is None
    served.play("f3 e5 g4")
    clock = served.get("/api/state").json["clock"]
    assert clock["running"] == "black"
    assert 290_000 < clock["white_ms"] < 300_000
    served.play("Qh4")
    state = served.get("/api/state").json
    assert (state["moves"], state["result"]) == (["f2f3", "e7e5", "g2g4", "d8h4"], "0-1")
    assert state["clock"]["running"] is None


def test_an_illegal_move_comes_with_why_and_the_way_back(served):
    served.play("e4 e5")
    served.touch("-g1 +g3")
    served.wait(5000)
    state = served.get("/api/state").json
    assert not state["in_step"]
    assert "knight" in state["mistake"]["why"].lower()
    assert (state["mistake"]["clear"], state["mistake"]["fill"]) == (["g3"], ["g1"])


def test_an_illegal_capture_is_undone_with_both_pieces(served):
    served.play("e4 e5 Nf3 Nc6")
    served.touch("-f3 -f7 +f7")
    served.wait(3000)
    mistake = served.get("/api/state").json["mistake"]
    assert (mistake["carry"]["from"], mistake["carry"]["to"], mistake["fill"]) == ("f7", "f3", ["f3", "f7"])


def test_captured_pieces_keep_their_colour(serve):
    served = serve(material=True)
    served.play("e4 d5 exd5 Qxd5 Nc3 Qxa2 Rxa2")
    state = served.get("/api/state").json
    assert (state["captured"], state["balance"]) == ({"white": ["P", "P"], "black": ["q", "p"]}, 8)


def test_pgn_is_the_current_game_or_else_the_last(served):
    def moves():
        game = chess.pgn.read_game(io.StringIO(served.get("/api/game.pgn").text))
        return [node.san() for node in game.mainline()]

    assert moves() == []
    keep(served.data_dir, record(1, "d4 d5"))
    assert moves() == ["d4", "d5"]
    served.play("e4")
    assert moves() == ["e4"]


def test_a_refused_command_says_why_and_changes_nothing(served):
    assert served.command("name-players", white="x" * 61).refuses(409, "60 characters")
    assert served.view.record.white == ""


@pytest.mark.parametrize(
    ("name", "fields", "words"),
    [
        ("play-engine", {"level": 1}, "color: missing"),
        ("play-engine", {"level": 1, "color": "green"}, "color: must be one of white, black"),
        ("retry", {"game": 1, "ply": True}, "ply: must be a whole number"),
        ("name-players", {"white": "\ud800"}, "white: must be text"),
        ("name-players", {"white": "x" * 500}, "white: longer than"),
        ("new-game", {"fen": "8/8/8/8/8/8/8/K7 w"}, "Black has no king"),
        ("new-game", {"chess960": True, "number": 960}, "number: must be"),
    ],
)
def test_a_bad_field_is_named(served, name, fields, words):
    assert served.command(name, **fields).refuses(400, words)


def test_no_kind_of_value_breaks_any_command(served):
    served.play("e4 e5")
    names = "color ms move piece accept captured white black name value level game ply fen chess960 number"
    for value in (None, True, -1, 10**30, 1.5, "", "\0", "white", [], {"a": 1}):
        for name in COMMANDS:
            answer = served.command(name, **dict.fromkeys(names.split(), value))
            assert answer.status in (200, 400, 409), (name, value)


def test_requests_for_the_coach_are_passed_on(served):
    served.command("play-engine", level=3, color="black")
    served.command("retry", game=7, ply=12)
    served.command("continue", game=7, ply=2)
    assert served.requests == [
        PlayEngine(3, chess.BLACK),
        RetryMove(StoredPosition(7, 12)),
        PlayOn(StoredPosition(7, 2)),
    ]


def test_chess960_starts_by_number(served):
    served.command("new-game", chess960=True, number=0)
    assert served.get("/api/state").json["fen"].startswith("bbqnnrkr/")


def test_a_real_board_has_no_mock_routes(served):
    assert served.ask("PUT", "/api/mock/squares/e2", {"occupied": False}).status == 404
    assert served.get("/api/mock/leds").status == 404
    assert served.get("/api/mock/display.png").status == 404


def test_a_wrong_method_names_the_right_one(served):
    answer = served.ask("DELETE", "/api/state")
    assert answer.refuses(405, "method not allowed")
    assert "GET" in answer.headers["Allow"]


def test_a_port_in_use_is_one_clear_line(serve):
    with pytest.raises(UserError, match=r"port \d+: already in use"):
        serve(port=serve().port)


def test_only_the_pages_own_files_are_served(served):
    assert served.get("/page/main.js").headers["Content-Type"].startswith("text/javascript")
    for path in ("/page/../server.py", "/page/..%2Fserver.py", "/page/", "/pieces/white-x.svg"):
        assert served.get(path).status == 404


def test_the_page_never_makes_markup_from_text():
    scripts = list((ROOT / "boardctl/web/page").glob("*.js"))
    assert scripts
    assert [path.name for path in scripts if re.search(r"(inner|outer|Adjacent)HTML", path.read_text())] == []


def test_the_docs_state_the_limits_in_force():
    docs = " ".join((ROOT / "docs/api.md").read_text().split())
    for words in (
        f"{limits.BODY_BYTES >> 10} KB, within {limits.BODY_SECONDS:.0f} s",
        f"{limits.UPLOAD_BYTES >> 20} MB, within {limits.UPLOAD_SECONDS:.0f} s",
        f"{limits.CONNECTIONS}, and {limits.CONNECTIONS_A_MACHINE} from",
        f"Watchers | {limits.WATCHERS} |",
        f"{limits.GUESSES_A_MACHINE} from one machine, or {limits.GUESSES} from all",
        f"good for {limits.CODE_SECONDS / 60:.0f} minutes",
    ):
        assert words in docs


def test_a_start_and_its_clock_are_refused_together(served):
    served.play("e4")
    assert served.command("new-game", clock="soon").refuses(409, "soon")
    assert served.command("new-game", clock="5+0", fen="8/8 w").refuses(400, "8 ranks")
    assert (served.moves, served.view.settings.clock) == ("e4", "")
    assert served.command("new-game", clock="5+3").status == 200
    assert (served.moves, served.view.record.control) == ("", "5+3")
