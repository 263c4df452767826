"""Starting and playing games against the fake server, from the buttons."""

import chess
import pytest

from boardctl.basics import UserError
from boardctl.feedback.presenter import REST_AFTER_MS
from boardctl.feedback.spoken import phrases
from boardctl.game import commands as do
from boardctl.game import partners
from boardctl.game import requests as ask
from boardctl.game.allowed import refusal
from boardctl.game.online.allowed import NO_HELP
from boardctl.game.online.requests import ChallengeComputer, GameTerms, SeekGame, SendChallenge, TakeUpGame
from boardctl.game.record import Partner
from boardctl.game.view import Phase
from boardctl.mock.hands import Style
from boardctl.rules.ending import Reason
from boardctl.web.state import state_json
from tests.lichess.players import Player, RealHands, StyledHands, Tally, play_games
from tests.lichess.tables import over
from tests.simulation.habits import HABITS

LOBBY = ("Menu", "Lichess")


def test_a_seek_and_a_whole_game(face, server):
    face.choose(*LOBBY, "Find an opponent", "10+5", "Rated")
    face.until(lambda view: server.seeks and view.online.waiting)
    assert server.seeks == [{"rated": "true", "time": "10", "increment": "5"}]
    assert "Anyone, 10+5 rated" in face.words
    server.join_seek()
    game = face.joined()
    assert "You play White" in face.words and "Rival 1620" in face.words
    face.exchange("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6 Ng5 O-O Qh5 Ne8 Qxh7")
    assert over(face) == ("1-0", Reason.CHECKMATE)
    stored = face.table.stored_record()
    assert list(stored.moves) == game.moves and len(stored.times) == 13
    assert (stored.white, stored.black, stored.ratings) == ("Player", "Rival", (1510, 1620))
    assert (stored.link, stored.control, stored.helped) == (f"{server.url}/{game.id}", "10+5", False)
    assert server.count("/move/") == 7


def test_a_seek_is_withdrawn(face, server):
    face.choose(*LOBBY, "Find an opponent", "15+10", "Casual")
    face.until(lambda view: server.seeks and view.online.waiting)
    face.choose("Stop")
    face.until(lambda view: not server.seeks and not view.online.waiting)


@pytest.mark.parametrize("answer", ["accept", "decline", "Stop"])
def test_a_challenge_is_sent(face, server, answer):
    face.choose(*LOBBY, "Challenge a player", "Spell a name", *"rival", "Done", "5+3", "Casual")
    (sent,) = face.until(lambda view: view.online.waiting and list(server.challenges))
    assert not face.view.online.challenges
    if answer == "Stop":
        face.choose("Stop")
        face.until(lambda _: not server.challenges)
    elif server.answer(sent, answer):
        assert face.joined().clock == (300, 3)
        face.until(lambda view: not view.online.waiting)
        assert not server.count("cancel")
    else:
        face.hears("rival declined")


def test_an_anonymous_challenge(face, server):
    server.challenge(challenger=None)
    face.until(lambda view: view.online.challenges)
    assert face.words == "Challenge Anonymous 5+3 casual"
    face.choose("Accept")
    face.joined()


def test_a_challenge_to_nobody(face):
    face.ask(SendChallenge("nobody", GameTerms()))
    face.hears("No such user")
    face.until(lambda view: not view.online.waiting)


@pytest.mark.parametrize("answer", ["Accept", "Decline"])
def test_a_challenge_is_received(face, server, answer):
    server.challenge()
    face.until(lambda view: view.online.challenges)
    assert face.words == "Challenge Rival 5+3 casual"
    face.choose(answer)
    face.until(lambda _: not server.challenges)
    assert face.joined() if answer == "Accept" else not server.games


@pytest.mark.parametrize(
    ("terms", "why"), [({"clock": (60, 0)}, "Too fast"), ({"variant": "atomic"}, "cannot play Atomic")]
)
def test_what_cannot_be_played_is_refused_with_the_reason(face, server, terms, why):
    server.challenge(**terms)
    face.until(lambda view: view.online.challenges)
    assert why in face.words and "Accept" not in face.keys.values()
    server.start_game(**terms)
    face.hears(why)
    assert not face.view.record.link


def test_the_board_refuses_before_the_server_does(face):
    with pytest.raises(UserError, match="Too fast for a board: it needs 8 minutes"):
        face.ask(SeekGame(GameTerms(5, 3)))
    with pytest.raises(UserError, match="A user name"):
        face.ask(SendChallenge("../token", GameTerms()))
    face.play("e4")
    face.send(do.NewGame())
    face.choose(*LOBBY, "Find an opponent", "15+10")
    assert "Set up the pieces first" in face.words


def test_black_against_its_computer_faces_the_player(face, server):
    face.choose(*LOBBY, "Play its computer", "Level 3", "5+3", "Black")
    face.joined()
    face.cued("e4")
    assert "You play Black" in face.words and "Black on the near side" in face.words
    assert face.lights == {"blue": "d5", "blinking white": "d7"}  # as wired
    assert (face.view.record.white, face.view.record.ratings) == ("Lichess level 3", (0, 1510))
    face.choose("Swap")
    assert face.lights == {"blue": "e4", "blinking white": "e2"}
    face.play("e4")
    face.exchange("c5")
    assert face.game.board.peek().uci() == "c7c5"


def test_a_game_closes_the_menu(face):
    face.choose(*LOBBY)
    face.join()
    assert "You play White" in face.words
    face.choose("Menu")
    face.wait(1000)
    assert "Abort" in face.rows


def test_a_game_that_needs_setting_up_says_why(face):
    face.join(fen="4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", variant="fromPosition")
    assert face.view.phase is Phase.EMPTYING and "Your Lichess game is on" in face.words


def test_a_game_wakes_a_resting_board(face):
    face.wait(2 * REST_AFTER_MS)
    face.tunes.clear()
    face.join()
    assert "You play White" in face.words and face.tunes


@pytest.mark.parametrize("kind", [partners.ENGINE, partners.REPLAY])
def test_of_all_partners_only_a_waiting_computer_gives_way_to_a_game(face, server, kind):
    face.send(do.NewGame(partner=Partner(kind, "Other", frozenset({chess.BLACK}), "1")))
    assert face.view.phase is Phase.READY
    face.companion.show(face.view)
    server.start_game()
    if kind == partners.ENGINE:
        face.joined()
    else:
        face.until(lambda view: view.online.games)
        assert not server.count("game/stream")


def test_a_game_does_not_take_a_board_that_is_in_use(face, server):
    face.play("e4")
    face.companion.show(face.view)
    server.start_game()
    face.until(lambda view: view.online.games)
    assert face.moves == "e4" and not server.count("game/stream")
    face.send(do.NewGame())
    face.arrange()
    face.joined()


def test_a_game_with_no_clock_is_never_taken_up_unasked(face, server):
    server.start_game(clock=None)
    face.until(lambda view: view.online.games)
    face.play("e4")
    face.wait(10_000)
    face.send(do.NewGame())
    face.arrange()
    timed = server.start_game()
    assert face.joined() is timed and not server.count("game0001")


@pytest.mark.parametrize("how", ["computer", "challenge"])
def test_a_game_with_no_clock_that_is_asked_for_here_is_taken_up(face, server, how):
    if how == "computer":
        face.ask(ChallengeComputer(1, GameTerms(days=1)))
    else:
        server.challenge(clock=None)
        face.until(lambda view: view.online.challenges)
        face.choose("Accept")
    assert not face.joined().clock


def test_a_correspondence_game_is_taken_up_on_request_and_is_stored_as_one(connect, server):
    game = server.start_game(clock=None, moves="e4 e5 Nf3 Nc6")
    server.start_game(clock=None)
    face = connect()
    face.until(lambda view: len(view.online.games) == 2)
    assert not server.count("game/stream") and not face.view.help_barred
    face.choose(*LOBBY, "Rival")
    face.joined()
    face.set_up()
    face.exchange("Bb5")
    assert game.board.peek().uci() == "f1b5" and not face.view.clock
    assert face.view.record.key == f"lichess-{game.id}"


@pytest.mark.parametrize("lifted", ["", "-b8", "-b8 -g1 -e2 -e7 -f2 -g2"])
@pytest.mark.parametrize("mate", [False, True])
def test_a_game_that_ends_before_it_is_set_up_frees_the_board(face, server, lifted, mate):
    game = server.start_game(moves="f3 e5 g4")
    face.until(lambda view: view.online.games)
    face.choose(*LOBBY, "Rival")
    face.joined()
    face.touch(lifted)
    assert face.view.setup.by_kind and face.layout.corner.count(":") == 2  # both clocks
    server.move(game, "Qh4") if mate else server.end(game, "outoftime", chess.BLACK)
    face.until(lambda view: not view.setup.by_kind)  # until then it is not saved
    face.arrange()
    assert face.view.phase is Phase.READY and not face.view.record.link
    assert (list(face.filed[-1].moves), face.filed[-1].result) == (game.moves, "0-1")


def test_a_board_that_is_cleared_in_mid_game_says_that_the_game_is_on(face, server):
    game = face.join()
    face.exchange("e4 e5 Nf3 Nc6")
    face.arrange(chess.BB_EMPTY)
    assert "resign" in face.words and "new game" not in face.words
    face.arrange()
    assert not face.view.record.link and "Your Lichess game is on" in face.words
    server.end(game, "outoftime", chess.BLACK)
    face.until(lambda view: not view.online.games)
    assert "Lichess" not in face.words


def test_the_side_is_named_while_the_pieces_are_changed_over(face):
    face.join(chess.BLACK)
    face.arrange(chess.BB_EMPTY)
    assert "Black on the near side" in face.words


def test_chess960(face, server):
    fen = "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq - 0 1"
    game = face.join(fen=fen, variant="chess960")
    face.set_up()
    face.exchange("O-O O-O-O")
    assert [move.uci() for move in game.moves] == ["b1h1", "b8a8"] and face.moves == "O-O O-O-O"


def test_moves_from_another_device_are_led_in(face, server):
    game = face.join()
    for san in ("d4", "d5", "c4"):
        server.move(game, san)
    face.until(lambda view: view.joined.plies == 3)
    for san in ("d4", "d5", "c4"):
        assert face.view.prompts.cue == face.view.board.parse_san(san)
        face.play(san)
    face.exchange("e6 Nc3")
    assert server.count("/move/") == 1 and len(game.moves) == 5


def test_the_clocks_are_the_servers_and_run_while_the_lit_move_is_made(face, server):
    game = face.join(clock=(600, 0))
    face.exchange("e4 e5 Nf3")
    game.left[chess.WHITE] = 100_000
    face.cued("Nc6")
    face.wait(5000)
    assert face.view.clock.left(chess.WHITE, face.now) == pytest.approx(95_000, abs=2000)
    game.left[chess.WHITE] = 1
    server.offer(game, "draw")
    assert over(face) == ("0-1", Reason.FLAG)


def test_a_mate_is_lit_before_it_is_announced_and_is_stored_at_once(face):
    face.join()
    face.exchange("f3 e5 g4")
    face.cued("Qh4")
    stored = face.table.stored_record()
    assert (face.view.phase, stored.result, len(stored.moves)) == (Phase.PLAYING, "0-1", 4)
    face.play("Qh4")
    assert "Checkmate" in face.words


def test_a_corrected_mistake_is_asked_about_and_blames_no_other_piece(face):
    face.join()
    for touches in "-g1 +g3", "-g3 +f3":
        face.touch(touches)
        face.wait(4000)
    assert "Send this move?" in face.words and "Other pieces" not in face.words


def test_with_no_buttons_a_move_that_waits_points_to_the_phone(connect):
    face = connect(without="buttons")
    face.join(fen="4k3/P7/8/8/8/8/8/4K3 w - - 0 1", variant="fromPosition")
    face.set_up()
    face.touch("-a7 +a8")
    face.wait(4000)
    assert "on the phone" in face.words
    assert not any("Press" in phrase for phrase in phrases(face.output.situation, face.now))
    assert "Queen" in [choice.label for choice in face.output.situation.message(face.now).choices]


def test_an_offer_does_not_take_the_send_button(face, server):
    game = face.join()
    face.exchange("e4 d5")
    face.play("exd5")
    face.wait(500)
    server.offer(game, "draw")
    face.until(lambda view: view.online.offers.draw is not None)
    face.choose("Send")
    assert "Accept" not in face.keys.values()
    face.delivered()
    assert (len(game.moves), game.status) == (3, "started")


def test_with_no_display_a_draw_offer_lights_the_kings(connect, server):
    face = connect(without="display")
    game = face.join()
    face.exchange("e4 e5")
    server.offer(game, "draw")
    face.until(lambda view: view.online.offers.draw is not None)
    assert face.lights == {"amber": "e1 e8"}
    face.touch("-d2")
    assert face.lights["blue"] == "d3 d4"


def test_a_repetition_is_claimed(face):
    face.join()
    face.exchange("Nf3 Nf6 Nc3 Nc6 Nb1 Nb8 Nc3 Nc6 Nb1 Nb8")
    face.choose("Claim", "Yes")
    assert over(face) == ("1/2-1/2", Reason.THREEFOLD)


def test_takebacks(face, server):
    game = face.join()
    face.exchange("e4 e5 Nf3 Nc6")
    face.choose("Menu", "Ask takeback", "Yes")
    face.until(lambda view: view.online.offers.takeback is chess.WHITE)
    server.offer(game, "takeback")
    face.until(lambda _: face.moves == "e4 e5")
    face.touch("-c6 +b8 -f3 +g1")
    face.exchange("Nf3 d6")
    server.offer(game, "takeback")
    face.until(lambda view: view.online.offers.takeback is chess.BLACK)
    face.let_news_pass()
    face.choose("Allow", "Yes")
    face.until(lambda _: face.moves == "e4 e5 Nf3")
    assert face.view.phase is Phase.SETUP


def test_resigning(face):
    face.join()
    face.exchange("e4 e5")
    face.choose("Menu")
    assert not {"Abort", "New game", "Take back", "Pause"} & set(face.rows)
    face.choose("Resign", "Yes")
    assert over(face) == ("0-1", Reason.RESIGNATION)


def test_nothing_takes_the_board_from_a_game_with_a_clock(face, server):
    face.join()
    other = server.start_game(clock=None)
    face.until(lambda view: len(view.online.games) == 2)
    rivals = [
        ask.ReplayGame(ask.StoredPosition(1)),
        ask.StartLesson(0),
        TakeUpGame(other.id),
        ChallengeComputer(1, GameTerms(days=1)),
    ]
    assert {refusal(face.view, each, face.now) for each in rivals} == {"Finish the Lichess game first"}


@pytest.mark.parametrize("clock", [(900, 10), None])
def test_leaving_or_shutting_down_warns_of_a_clock_that_runs_on(face, clock):
    face.join(clock=clock)
    face.exchange("e4")
    leaving = state_json(face.view, face.output.situation, face.now)["leaving"]
    assert ("clock runs on" in leaving) == bool(clock)
    face.choose("Menu", "Shut down")
    assert ("clock runs on" in face.words) == bool(clock)


@pytest.mark.parametrize("arena", [False, True])
def test_a_first_move_that_comes_too_late(face, server, arena):
    game = face.join(arena=arena)
    assert game.state()["expiration"]["millisToMove"] == (25_000 if arena else 30_000)
    game.first_move = 0.01
    face.exchange("e4")
    if arena:
        assert over(face)[0] == "1-0"
    else:
        face.hears("aborted")
        face.until(lambda view: not view.record.link)


def test_aborting_frees_the_board(face):
    game = face.join()
    face.choose("Menu", "Abort", "Yes")
    face.hears("aborted")
    face.until(lambda view: not view.record.link)
    assert game.status == "aborted" and not face.view.help_barred


def test_no_help_while_a_game_is_on_here_or_elsewhere(connect, server):
    face = connect(coaching=True)
    helps = [ask.GiveHint(), ask.ShowBestMove(), ask.ReviewGame(), ask.PlayEngine(8, True), ask.RetryMove()]
    game = face.join()
    assert {refusal(face.view, each, face.now) for each in helps} == {NO_HELP}
    face.send(do.NewGame())
    assert {refusal(face.view, each, face.now) for each in helps} == {NO_HELP}
    server.end(game, "resign", chess.WHITE)
    face.until(lambda view: not refusal(view, ask.GiveHint(), face.now))


@pytest.mark.parametrize("style", ["tidy", "slider", "club", "dead-switch", "real"])
def test_simulated_hands_send_no_wrong_move(server, tmp_path, style):
    tally = play_games(server, tmp_path, style, games=1, plies=40)
    assert (tally.moves, tally.wrong, tally.stuck) == (20, [], [])


@pytest.mark.parametrize(("sending", "wrong"), [("quick", 1), ("careful", 0), ("button", 0)])
def test_a_move_that_is_sent_from_where_a_piece_rested_is_counted(connect, sending, wrong):
    tally, hands = Tally(), StyledHands(Style(hover=1, rest=(1000, 1500)), "1")
    Player(connect(sending=sending), hands, "1", tally).play(12)
    assert (len(tally.wrong), tally.stuck) == (wrong, [])


def test_a_move_that_the_server_has_is_never_read_again(connect):
    """In this game, c2-c3 later looks like c2-c4 with the pawn far off centre."""
    tally, seed = Tally(), "real 63"
    Player(connect(sending="careful"), RealHands(HABITS["kids"], seed), seed, tally).play(14)
    assert (tally.moves, tally.wrong, tally.stuck) == (7, [], [])
