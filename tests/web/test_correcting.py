"""Each kind of edit on a game's page, in Chromium."""

import os
from dataclasses import replace

import chess
import pytest
from playwright.sync_api import expect

from boardctl.archive.store import Store
from boardctl.game.edits import SetRated
from boardctl.game.household import Household
from boardctl.game.record import GameRecord, Variation
from boardctl.reading.report import Guess
from boardctl.web import state
from tests.feedback.face import Face
from tests.simulation.games import play
from tests.web.shelf import keep, record
from tests.web.visitor import PHONE

DESK = {"viewport": {"width": 1280, "height": 800}}


def look(visitor, name):
    """With PICTURES set to a folder, the page is also drawn there."""
    assert visitor.fits()
    if folder := os.environ.get("PICTURES"):
        visitor.page.screenshot(
            path=f"{folder}/{name}-{visitor.page.viewport_size['width']}.png", full_page=True
        )


@pytest.mark.parametrize("device", [PHONE, DESK])
def test_each_kind_of_edit(served, visit, tmp_path, device):
    guess = Guess(4, (chess.Move.from_uci("b8a6"),))
    keep(tmp_path, record("a", white="Ann", black="Ben", guesses=(guess,)))
    store, visitor = Store(tmp_path), visit(served, "games/1", **device)
    page, first = visitor.page, store.get(1).pgn()

    visitor.press("2… Nc6, guess")
    look(visitor, "guess")
    visitor.press("It was Na6")
    expect(visitor.button("2… Na6")).to_be_visible()

    visitor.press("Replace")
    visitor.dialog.get_by_label("Black played").fill("Ke6")
    visitor.press("Save")
    expect(visitor.dialog.get_by_role("alert")).to_contain_text("Ke6 is not a legal move")
    visitor.was_refused(400)
    for square in "a7", "a6":
        visitor.dialog.locator(f'[data-square="{square}"]').click()
    look(visitor, "replace")
    visitor.confirm("Save")
    expect(visitor.button("2… a6")).to_be_visible()

    visitor.press("Remove")
    expect(page.get_by_text("no longer fits, with 2 more")).to_be_visible()
    visitor.press("Insert")
    visitor.dialog.get_by_label("Black played").fill("h6 3. a3 a5")
    visitor.confirm("Save")
    expect(visitor.button("5. Qxf7#")).to_be_visible()

    visitor.press("End here")
    expect(page.get_by_text("It has no result")).to_be_visible()
    visitor.press("Variation: 4. Qh5")
    visitor.press("Make this the game")
    expect(page.get_by_text("Rated.", exact=True)).to_be_visible()

    visitor.press("Date and place")
    visitor.dialog.get_by_label("Event").fill("<b>Tea</b>")
    visitor.dialog.get_by_label("Date").fill("2020.02.03")
    visitor.confirm("Save")
    expect(page.get_by_text("<b>Tea</b>")).to_be_visible()
    visitor.press("Do not rate")
    expect(page.get_by_text("chose not to rate")).to_be_visible()
    visitor.press("Delete")
    visitor.confirm("Delete")
    expect(visitor.button("Undo")).to_be_visible()
    assert store.count() == 0
    visitor.press("Undo")
    for _ in range(8):
        shown = page.locator(".stored").element_handle()
        visitor.press("Undo last change")
        shown.wait_for_element_state("hidden")
    assert store.get(1).pgn() == first


def test_the_switches_are_read_again_when_a_change_breaks_later_moves(served, visit, tmp_path):
    truth = record("a", "e4 e5 Nf3 Nc6 Nxe5 Nxe5 d4")
    keep(tmp_path, record("a", "e4 e5 Nh3 Nc6 Ng5 Nb4 d4"))
    store = Store(tmp_path)
    store.trace_path("a").parent.mkdir(exist_ok=True)
    store.trace_path("a").write_text(play(truth.moves, "careful", "faultless", 1).trace)
    visitor = visit(served, "games/1", **PHONE)
    visitor.press("2. Nh3")
    visitor.press("Replace")
    visitor.dialog.get_by_label("White played").fill("nf3")
    visitor.confirm("Save")
    expect(visitor.page.get_by_text("3. Nxe5 3… Nxe5 4. d4")).to_be_visible(timeout=30_000)
    look(visitor, "read-again")
    visitor.press("Use this reading")
    expect(visitor.button("3… Nxe5")).to_be_visible()
    assert store.get(1).record.moves == truth.moves


def test_open_pages_follow_an_edit(served, visit, tmp_path):
    keep(tmp_path, record("a", white="Ann", black="Ben"))
    game, ratings = visit(served, "games/1").page, visit(served, "ratings").page
    expect(game.get_by_text("Rated.", exact=True)).to_be_visible()
    expect(ratings.get_by_role("rowheader", name="Ann")).to_be_visible()
    Store(tmp_path).edit(1, SetRated(False))
    served.show(replace(served.view, household=Household(edits=1)))
    expect(game.get_by_text("chose not to rate")).to_be_visible()
    expect(ratings.get_by_text("No rated games yet")).to_be_visible()


def test_an_unfinished_game_is_taken_up_from_its_page(served, visit, tmp_path):
    keep(tmp_path, record("a", "e4 e5", white="Ann", black="Ben"))
    visitor = visit(served, "games/1")
    visitor.press("Take it up")
    expect(visitor.status).to_contain_text("Clear")
    assert (served.view.record.key, served.view.record.white) == ("a", "Ann")


def test_the_state_writes_out_no_variation_twice(monkeypatch):
    face, moves = Face(), record("a", "e4").moves
    replies = [
        (one, two) for one in record("a", "e4").board().legal_moves for two in chess.Board().legal_moves
    ]
    lines = tuple(Variation(1, line) for line in replies if line[1].from_square != chess.E2)[:200]
    view = replace(face.view, record=GameRecord("a", moves=moves, variations=lines), sans=("e4",))
    state.state_json(view, face.output.situation, 0)
    monkeypatch.setattr(state, "written", None)
    fewer = replace(view, record=replace(view.record, variations=lines[1:]))
    assert len(state.state_json(fewer, face.output.situation, 0)["variations"]) == 199
