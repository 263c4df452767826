"""The virtual board's pieces keep to the game, whatever is taken back or begun."""

import chess
from playwright.sync_api import expect

from boardctl.game.touch_move import FALLEN_MS
from boardctl.rules.squares import OPENING, Orientation

BEFORE_PROMOTION = "r3k3/1P6/8/8/8/8/P7/4K3 w - - 0 1"


def set_up(running, visit, fen):
    running.ask("POST", "/api/commands/new-game", {"fen": fen})
    player = visit(running)
    player.press("Do it for me")
    expect(player.status).to_contain_text("White moves first")
    return player


def agrees(player, running, *sans):
    state = running.until(lambda state: state["sans"] == list(sans) and state["in_step"])
    pieces = chess.Board(state["fen"]).piece_map()
    for square, piece in pieces.items():
        expect(player.place(chess.square_name(square))).to_have_attribute("data-holds", piece.symbol())
    expect(player.page.locator("[data-holds]")).to_have_count(len(pieces))
    return state


def test_do_it_for_me_undoes_a_capture_and_the_clock_runs_again(running, visit):
    running.ask("POST", "/api/commands/new-game", {"clock": "5+0"})
    player = visit(running)
    player.play("e4 d5 exd5", chess.Board())
    player.press("Take back")
    player.confirm("Yes")
    player.press("Do it for me")
    assert agrees(player, running, "e4", "d5")["phase"] == "playing"
    expect(player.page.locator(".clock.running")).to_have_count(1)


def test_a_promotion_is_taken_back_and_made_with_a_piece_from_the_tray(running, visit):
    player = set_up(running, visit, BEFORE_PROMOTION)
    player.drag("b7", "b8")
    agrees(player, running, "b8=Q+")
    player.drag("b8", "b7")
    agrees(player, running)

    player.drag("b7", None)
    player.drag("N", "a8")
    agrees(player, running, "bxa8=N")
    player.drag("a8", None)
    player.drag("R", "a8")
    agrees(player, running, "bxa8=R+")
    player.button("Bishop", player.status).click()
    agrees(player, running, "bxa8=B")

    player.press("Take back")
    player.confirm("Yes")
    player.press("Do it for me")
    agrees(player, running)


def test_a_king_in_the_hand_is_not_resigning_but_one_set_aside_may_be(running, visit):
    player = set_up(running, visit, BEFORE_PROMOTION)
    player.place("e1").click()
    player.page.wait_for_timeout(FALLEN_MS + 1000)
    assert "Resign" not in player.status.inner_text()
    expect(player.place("e1")).to_have_attribute("data-marks", "held")
    player.place("e2").click()
    agrees(player, running, "Ke2")

    player.place("e8").click()
    running.until(lambda state: state["missing"])
    running.until(lambda state: not state["missing"])
    player.press("Set aside")
    expect(player.status).to_contain_text("Resign?")


def test_the_pieces_are_never_set_up_sideways(running, visit):
    def lie_sideways():
        for square in chess.SquareSet(sideways ^ OPENING):
            running.set_square(square, square in chess.SquareSet(sideways))
        running.until(lambda state: state["orientation"]["wired"]["a1"] not in ("a1", "h8"))

    player, sideways = visit(running), Orientation(sideways=True).wired(OPENING)
    lie_sideways()
    player.press("Reset the pieces")
    running.until(lambda state: state["phase"] == "ready" and state["orientation"]["wired"]["a1"] == "a1")

    lie_sideways()
    player.press("New game")
    player.confirm("Start")
    running.until(lambda state: state["phase"] == "ready" and state["orientation"]["wired"]["a1"] == "a1")
    agrees(player, running)
    player.play("e4", chess.Board())
    agrees(player, running, "e4")
