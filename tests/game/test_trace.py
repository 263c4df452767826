import json
from pathlib import Path

import chess
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from boardctl.basics import UserError
from boardctl.cli import main
from boardctl.game import commands as do
from boardctl.game.record import GameRecord, Partner
from boardctl.game.replay import replay
from boardctl.game.trace import command_line, parse_trace
from boardctl.rules.ending import Reason

TRACE = """boardctl-trace 1
# Fool's mate
clock 3+2
0 board ffff00000000ffff
1000 lift f2
1400.5 drop f3
3000 lift e7
3400 drop e5
5000 lift g2
5400 drop g4
7000 lift d8
7400 drop h4
9000 end
"""
MOVES = ["f2f3", "e7e5", "g2g4", "d8h4"]
E4 = chess.Move.from_uci("e2e4")
# The released spelling of every command: stored traces have to keep replaying.
LINES = {
    "new-game": do.NewGame(),
    'new-game {"moves": ["e2e4"], "partner": {"kind": "engine", "name": "#", "guided": [false]}}': do.NewGame(
        moves=(E4,), partner=Partner("engine", "#", frozenset({chess.BLACK}))
    ),
    'take-up {"record": {"key": "k", "moves": ["e2e4"]}}': do.TakeUp(GameRecord("k", moves=(E4,))),
    "place-pieces": do.PlacePieces(),
    'next-kind {"back": true}': do.NextKind(back=True),
    "proceed": do.Proceed(),
    "promote n": do.Promote(chess.KNIGHT),
    'answer {"move": "e2e4"}': do.Answer(E4),
    "let-stand": do.LetStand(),
    "confirm-pieces": do.ConfirmPieces(),
    'choose-result {"later": true}': do.ChooseResult(True),
    "keep-result": do.KeepResult(),
    "restore-flag": do.RestoreFlag(),
    "turn-board": do.TurnBoard(),
    "take-back": do.TakeBack(),
    "pause": do.Pause(),
    "resume": do.Resume(),
    'adjust-clock {"color": true, "ms": -5000}': do.AdjustClock(chess.WHITE, -5000),
    'offer-draw {"color": false}': do.OfferDraw(chess.BLACK),
    'answer-draw {"accept": true}': do.AnswerDraw(True),
    'claim-draw {"move": "e2e4"}': do.ClaimDraw(E4),
    'resign {"color": true}': do.Resign(chess.WHITE),
    'confirm-flag {"captured": false}': do.ConfirmFlag(False),
    'name-players {"white": "a b", "black": "\\u738b"}': do.NamePlayers("a b", "王"),
    'change-setting {"name": "strict", "value": true}': do.ChangeSetting("strict", True),
    'cue {"after": [], "move": "e2e4"}': do.Cue((), E4),
    'remark {"after": ["e2e4"], "text": "Good", "squares": [28]}': do.Remark((E4,), "Good", (chess.E4,)),
    'fault {"part": "mux", "text": "No answer", "blinding": true}': do.Fault("mux", "No answer", True),
}
# With those of a game that a server keeps.
ALL_LINES = LINES | {
    'join-game {"record": {"key": "k", "link": "http://x/k", "ratings": [1500, 0]}}': do.JoinGame(
        GameRecord("k", link="http://x/k", ratings=(1500, 0))
    ),
    'server-state {"key": "k", "moves": ["e2e4"], "left": [5, 6], "result": "1-0", "reason": "flag fall"}': (
        do.ServerState("k", (E4,), (5, 6), result="1-0", reason=Reason.FLAG)
    ),
    'confirm-move {"move": "e2e4"}': do.ConfirmMove(E4),
    'correct {"record": {"key": "k", "revision": 1}}': do.Correct(GameRecord("k", revision=1)),
    "just-a-board": do.JustABoard(),
}


def run(tmp_path, content, *flags):
    path = tmp_path / "game.trace"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return CliRunner().invoke(main, ["replay", *flags, str(path)])


@pytest.mark.parametrize("text", ALL_LINES)
def test_commands_keep_their_spelling(text):
    assert command_line(5, ALL_LINES[text]) == f"5.0 {text}"
    assert parse_trace(f"boardctl-trace 1\n5.0 {text}\n", "t").steps == [(5, ALL_LINES[text])]


def test_a_name_that_was_recorded_uncleaned_still_replays():
    text = 'boardctl-trace 1\n5.0 name-players {"white": "a\\nb", "black": ""}\n'
    assert parse_trace(text, "t").steps == [(5, do.NamePlayers("a b", ""))]


def test_every_command_has_a_spelling():
    kinds = {kind.__name__ for kind in do.Command.__subclasses__()}
    assert {type(command).__name__ for command in ALL_LINES.values()} == kinds


def test_the_report(tmp_path):
    report = json.loads(run(tmp_path, TRACE, "--json").stdout)
    assert (report["games"], report["in_step"]) == ([{"moves": MOVES, "result": "0-1"}], True)
    assert [(event["type"], event["ply"], event["uci"]) for event in report["events"]] == [
        ("move", ply, uci) for ply, uci in enumerate(MOVES, 1)
    ]


def test_the_report_gives_an_unusual_start_and_the_moves_past_an_illegal_one(tmp_path):
    record = {"key": "k", "fen": chess.STARTING_FEN.replace("QKBNR w KQ", "1KBNR w KQ")}
    record |= {"moves": ["e2e4", "e7e4", "d2d3"], "illegal": [1]}
    text = f"boardctl-trace 1\nstart {json.dumps({'record': record})}\n"
    assert json.loads(run(tmp_path, text, "--json").stdout)["games"] == [
        {"fen": record["fen"], "moves": ["e2e4"], "played": record["moves"], "result": "*"}
    ]


def test_the_moves_that_the_next_game_starts_with_are_not_a_game(tmp_path):
    text = TRACE + '9500 new-game {"moves": ["f2f3", "e7e5"]}\n9500 end\n'
    assert json.loads(run(tmp_path, text, "--json").stdout)["games"] == [{"moves": MOVES, "result": "0-1"}]


def test_a_trace_past_the_limit_is_refused(tmp_path):
    result = run(tmp_path, TRACE + "#" * 2**23)
    assert result.exit_code == 1
    assert result.stderr.endswith("game.trace: larger than the limit of 8 MB\n")


def test_pgn_is_the_default(tmp_path):
    assert "Qh4# {[%clk 0:03:00]} 0-1" in " ".join(run(tmp_path, TRACE).stdout.split())


@pytest.mark.parametrize(
    "saved",
    [
        TRACE.encode("utf-8-sig"),
        TRACE.encode("utf-16"),
        TRACE.replace("\n", "\r\n"),
        TRACE.replace("\n", "\r"),
        TRACE.upper(),
        TRACE.replace(" ", " \t").replace("\n", "  \n\n  "),
        TRACE.replace("lift f2", "lift f2  # the pawn"),
        TRACE.rstrip(),
    ],
)
def test_a_trace_as_editors_save_it_reads_the_same(tmp_path, saved):
    assert run(tmp_path, saved, "--json").stdout == run(tmp_path, TRACE, "--json").stdout


@pytest.mark.parametrize("tail", ["90", "9000 li", "9000 lift e", "\0" * 300])
def test_a_recording_cut_off_in_mid_line_still_replays(tail):
    cut = TRACE.replace("9000 end\n", f"8000 end\n{tail}")
    assert [move.uci() for move in replay(parse_trace(cut, "t")).games[0].moves] == MOVES


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("boardctl-trace 1", "1. e4 e5", "line 1: not a trace"),
        ("trace 1", "trace 2", "line 1: trace version '2' is not known"),
        ("3+2", "soon", "line 3: clock:"),
        ("clock 3+2", "fen 8/8 w", "line 3: "),
        ("clock 3+2", 'start {"record": {"key": "k", "moves": ["e2e5"]}}', "line 3: illegal"),
        ("clock 3+2", 'start {"record": {"key": "k", "illegal": [0]}}', "line 3: [0] are not moves"),
        (
            "clock 3+2",
            'start {"record": {"key": "k", "variations": [{"ply": 0, "moves": ["e4e5"]}]}}',
            "line 3: e4e5 moves no piece",
        ),
        ("ffff00000000ffff", "ffff", "line 4: 'ffff' is not 16 hexadecimal digits"),
        ("lift f2", "lift f9", "line 5: 'f9' is not a square"),
        ("lift f2", "raise f2", "line 5: 'raise' is not board"),
        ("lift f2", "resign", "line 5: color is missing"),
        ("lift f2", 'resign {"color": 3}', "line 5: 3 is not a bool"),
        ("3000", "300", "line 7: time goes back"),
        ("3000", "1e999", "line 7: '1e999' is not a time"),
        ("0 board ffff00000000ffff\n", "", "line 4: a lift comes before"),
    ],
)
def test_a_bad_line_gets_one_line_that_names_it(tmp_path, old, new, message):
    result = run(tmp_path, TRACE.replace(old, new))
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert f"game.trace, {message}" in result.stderr


def test_a_chess960_trace():
    text = """boardctl-trace 1
        fen 4k3/8/8/8/8/8/8/5KR1 w G - 0 1
        variant Chess960
        0 board 1000000000000060
        2000 lift f1
        2200 lift g1
        2800 drop g1
        3000 drop f1
        5000 lift e8
        5400 drop e7
        9000 end
    """
    assert [move.uci() for move in replay(parse_trace(text, "t")).games[0].moves] == ["f1g1", "e8e7"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([0, 5, 400, 3000, 70_000]),
            st.sampled_from(
                [*ALL_LINES, 'fault {"part": "mux"}', "board ffff00000000ffff"]
                + [f"{verb} {square}" for verb in ("lift", "drop") for square in ("e2", "e4", "d7", "d5")] * 4
            ),
        ),
        max_size=60,
    )
)
def test_no_mix_of_commands_and_touches_raises_or_records_an_illegal_game(steps):
    now, lines = (
        9000,
        [TRACE.partition("1000 ")[0] + "1000 lift e2\n1400 drop e4\n3000 lift d7\n3400 drop d5"],
    )
    for gap, step in steps:
        now += gap
        lines.append(f"{now} {step}")
    for game in replay(parse_trace("\n".join(lines) + "\n", "t")).games:
        board = game.start()
        for move in game.moves:
            assert board.is_legal(move)
            board.push(move)
        assert len(game.times) == (len(game.moves) if game.control else 0)


def test_a_missing_file_does_not_stop_the_others(tmp_path):
    good = tmp_path / "good.trace"
    good.write_text(TRACE)
    result = CliRunner().invoke(main, ["replay", "--json", str(tmp_path / "gone.trace"), str(good)])
    assert (result.exit_code, len(result.stdout.splitlines())) == (1, 1)
    assert "gone.trace: No such file" in result.stderr


def test_an_empty_file_is_no_trace():
    with pytest.raises(UserError, match="not a trace"):
        parse_trace("", "t")


def test_a_trace_that_the_first_release_recorded_still_replays():
    path = Path(__file__).parent / "samples/version-1.trace"
    (game,) = replay(parse_trace(path.read_text(), path.name)).games
    assert [move.uci() for move in game.moves] == ["e2e4", "d7d5", "e4d5", "d8d5"]
    assert (game.white, game.result, game.times) == ("Wh", "0-1", (182000, 180600, 183602, 193062))
